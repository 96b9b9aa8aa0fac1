import type { Command } from 'commander';
import type { Terminal } from '../terminal.ts';
import { formatTable } from '../text.ts';
import { type WorkloadDiagnosis, type DeviceReport, deviceNames } from '../../../api/reference.ts';

function describeResult(report: DeviceReport): string {
  if (report.device === 'cpu') return 'reference';
  if (report.status === 'failed') return `failed: ${report.error}`;
  if (report.status === 'timeout') return 'too slow to finish';
  return `${report.status} (error ${report.relativeError.toPrecision(2)})`;
}

function formatWorkload({ title, reports, selectedDevice, error }: WorkloadDiagnosis): string {
  const [cpuReport] = reports;
  const rows = reports.map((report) => [
    `${report.device === selectedDevice ? '*' : '-'} ${deviceNames[report.device]}`,
    ...('milliseconds' in report && 'milliseconds' in cpuReport
      ? [`${report.milliseconds.toFixed(1)} ms`, `${(cpuReport.milliseconds / report.milliseconds).toFixed(1)}x`]
      : ['', '']),
    describeResult(report),
  ]);
  return `${title}\n${error ?? formatTable(rows)}`;
}

export function addDoctorCommand(program: Command, terminal: Terminal): void {
  program
    .command('doctor')
    .description('check each device against the CPU, time it, and choose again')
    .action(async () => {
      const diagnosis = await terminal.api.devices.diagnose();
      const { processor, coreCount, gpus, workloads } = diagnosis;
      const machine = formatTable([
        ['CPU', `${processor}, ${coreCount} cores`],
        ['GPU', gpus.map((device) => deviceNames[device]).join(', ') || 'none that Assay can use'],
      ]);
      const legend = 'Times are for one batch. * marks the device that Assay chooses.';
      terminal.print(diagnosis, [machine, ...workloads.map(formatWorkload), legend].join('\n\n'));
    });
}
