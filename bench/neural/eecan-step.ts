// Runs in an Electron utility process: training steps of EECAN with the longest document and as many labels as MIMIC-III has.
import { eecan } from '../../src/main/ml/neural/eecan.ts';
import { MAX_TOKENS } from '../../src/main/ml/neural/eecan/tokenizer.ts';
import { createInitialCheckpoint, fitNetwork } from '../../src/main/ml/neural/fit.ts';
import { createDesign } from '../../src/main/ml/neural/network.ts';
import { createSeededRandom } from '../../src/shared/random.ts';

const [WORDS, LABELS, STEPS] = [50_000, 8922, 2];

const random = createSeededRandom(1);
const vocabulary = Array.from({ length: WORDS }, (_, index) => `w${index}`);
const examples = Array.from({ length: STEPS }, (_, label) => ({
  ids: new Int32Array(MAX_TOKENS).map(() => 1 + random() * WORDS),
  classes: [label],
  weight: 1,
}));
const settings = eecan.settings.parse({ epochs: 1 });
const design = createDesign(eecan, { settings, vocabulary, multi: true, labels: LABELS });
const trainingPlan = { schedule: eecan.getSchedule(settings), getExamples: () => examples, validation: [] };
const { curve } = await fitNetwork(design, trainingPlan, createInitialCheckpoint(design, {}, random), {
  seed: 1,
  device: 'cpu',
});
console.log(JSON.stringify({ loss: curve[0].loss, bytes: process.resourceUsage().maxRSS * 1024 }));
process.exit();
