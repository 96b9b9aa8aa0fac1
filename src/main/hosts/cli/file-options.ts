import { type Command, Option } from 'commander';
import { type ColumnChoices, type DateOrder, dateOrderSchema } from '../../../shared/importing.ts';
import { collectRepeatedOption } from './text.ts';

export interface FileFlags {
  textColumn?: string[];
  idColumn?: string;
  labelColumn?: string;
  patientColumn?: string;
  dateColumn?: string;
  dateOrder?: DateOrder;
}

/** The options of every command that reads documents from a file. */
export function addFileOptions(command: Command): Command {
  return command
    .option('--text-column <name>', 'the column with the text; repeat it to join several', collectRepeatedOption)
    .option('--id-column <name>', 'the column with the id; "" for none')
    .option('--label-column <name>', 'the column with the labels; "" for none')
    .option('--patient-column <name>', 'the column with the patient; "" for none')
    .option('--date-column <name>', 'the column with the date; "" for none')
    .addOption(
      new Option('--date-order <order>', 'how to read a date such as 01/02/2024').choices(dateOrderSchema.options),
    );
}

export function parseFileOptions(flags: FileFlags): { columns: ColumnChoices; dateOrder?: DateOrder } {
  const [id, label, patient, date] = [flags.idColumn, flags.labelColumn, flags.patientColumn, flags.dateColumn].map(
    (name) => (name === '' ? null : name),
  );
  return { columns: { text: flags.textColumn, id, label, patient, date }, dateOrder: flags.dateOrder };
}
