// Runs in an Electron utility process: a whole training job, with its checkpoints and the packing of its model.
import { createJobService } from '../../src/main/workers/job-service.ts';
import { trainingSchema } from '../../src/shared/models.ts';
import { jobDefinitions } from '../../src/main/job-definitions.ts';

const [path, request] = process.argv.slice(2);
const host = { progress: { asEvent() {} } };
await createJobService(jobDefinitions, () => host).runJob('trainNeural', trainingSchema.parse(JSON.parse(request)), {
  path,
});
console.log(JSON.stringify({ bytes: process.resourceUsage().maxRSS * 1024 }));
process.exit();
