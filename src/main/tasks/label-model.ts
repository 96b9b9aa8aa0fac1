import type { Evidence, Prediction } from '../../shared/suggestion.ts';
import type { Label } from '../../shared/task.ts';
import { findInfluentialWords } from '../ml/fast/explain.ts';
import { FastLearner, type FastModel, type TrainingExample } from '../ml/fast/learner.ts';
import type { PriorExample } from '../ml/fast/prior.ts';
import type { SparseVector } from '../ml/features/weights.ts';
import type { QueueCandidate } from '../ml/strategies/strategies.ts';
import type { ExampleSet } from './example-set.ts';
import type { Example, LabelLoopSetup, Note } from './loop.ts';
import type { PoolSpace } from './pool-space.ts';

/** Memory and time grow with the number of labels, so only a subset of a larger set is learned. */
const MAX_LABELS = 200;
/** "None of these" is dropped after this many examples that contradict the rules' "none", or this many in total. */
const NONE_OUTPUT_LIMITS = { overruled: 3, decisions: 30 };
/** With fewer examples, the words with the highest weights are mostly noise. */
const MIN_EXAMPLES_TO_EXPLAIN = 10;

/** Returns all `labels` or, above `MAX_LABELS`, the first and the most frequent in `examples`. */
function selectCoveredLabels(labels: Label[], examples: Example[]): Label[] {
  if (labels.length <= MAX_LABELS) return labels;
  const occurrences = Map.groupBy(
    examples.flatMap(({ answer }) => answer.labels),
    (label) => label,
  );
  const mostFrequent = new Map([...occurrences].sort(([, a], [, b]) => b.length - a.length).slice(0, MAX_LABELS - 1));
  return labels.filter(({ id }, index) => index === 0 || mostFrequent.has(id));
}

/** Adapts the fast learner to a task: it maps rows to feature vectors, and label ids to output indexes. */
export class LabelModel {
  readonly pool: PoolSpace;
  /** By row. */
  trainingExamples = new Map<number, TrainingExample>();
  readonly #setup: LabelLoopSetup;
  readonly #prelabels: Map<number, Prediction | null>;
  readonly #examples: ExampleSet;
  /** The labels that the model covers, and the output of each by its id. */
  #labels: Label[] = [];
  #outputs = new Map<string, number>();
  readonly #isExclusive: boolean;
  readonly #externalFeatures = new WeakMap<Note, SparseVector>();
  /** A single-label task may have one more output, for "none of these". */
  #hasNone = false;
  /** Whether the likeliest output is suggested even when its probability is at most 0.5. */
  #expectsLabel = true;
  #learner!: FastLearner;
  #model!: FastModel;

  constructor(setup: LabelLoopSetup, pool: PoolSpace, prelabels: Map<number, Prediction | null>, examples: ExampleSet) {
    this.pool = pool;
    this.#setup = setup;
    this.#prelabels = prelabels;
    this.#isExclusive = setup.isExclusive;
    this.#examples = examples;
    this.refit(new Set());
  }

  /** The cost of scoring one document whose features are in memory. */
  get cost(): number {
    return this.#learner.cost;
  }

  /** Call after the example set has changed. Only `upsertedRows` are encoded again, unless the outputs change. */
  refit(upsertedRows: Set<number>): void {
    const examples = this.#examples.toSorted();
    const covered = selectCoveredLabels(this.#setup.task.labels, examples);
    const hasSameLabels =
      covered.length === this.#labels.length && covered.every((label, index) => label === this.#labels[index]);
    this.#labels = covered;
    this.#outputs = new Map(covered.map(({ id }, output) => [id, output]));
    const usable = examples.filter(
      ({ answer: { labels } }) => !labels.length || labels.some((label) => this.#outputs.has(label)),
    );
    const hasNone = this.#isExclusive && this.#isNonePossible(usable);
    const haveOutputsChanged = !hasSameLabels || hasNone !== this.#hasNone;
    this.#hasNone = hasNone;
    if (haveOutputsChanged) this.#learner = this.#createLearner();
    this.trainingExamples = new Map(
      usable.map(({ row, answer }) => {
        const encoded = haveOutputsChanged || upsertedRows.has(row) ? undefined : this.trainingExamples.get(row);
        return [row, encoded ?? { ...this.#toPriorExample(row), outputs: this.#toOutputs(answer.labels) }];
      }),
    );
    const unlabelledCount = usable.filter(({ answer }) => !answer.labels.length).length;
    this.#expectsLabel = this.#isExclusive || 10 * (unlabelledCount + 1) <= usable.length;
    this.#model = this.#learner.fit([...this.trainingExamples.values()]);
  }

  /** True once an example has no label, or while the rules predict no label and `NONE_OUTPUT_LIMITS` is not reached. */
  #isNonePossible(examples: Example[]): boolean {
    if (this.#outputs.size < 2 || examples.some(({ answer }) => !answer.labels.length)) return true;
    if (!this.#setup.rules.assignsLabels || this.#setup.isExhaustive) return false;
    const overruled = examples.filter(({ row }) => !this.#prelabels.get(row)?.labels.length);
    return overruled.length < NONE_OUTPUT_LIMITS.overruled && examples.length < NONE_OUTPUT_LIMITS.decisions;
  }

  #createLearner(): FastLearner {
    const names = this.#labels.map(({ name, phrases }) => [name, ...phrases].join('. '));
    return new FastLearner({
      space: this.pool.space,
      pool: Array.from(this.pool.sample.keys(), (row) => this.#toPriorExample(row)),
      config: this.#setup.config,
      isExclusive: this.#isExclusive,
      outputTexts: this.#hasNone ? [...names, ''] : names,
    });
  }

  #toOutputs(labels: string[]): number[] {
    if (!labels.length) return this.#hasNone ? [this.#outputs.size] : [];
    return labels.map((label) => this.#outputs.get(label)).filter((output) => output !== undefined);
  }

  #toRuleOutputs(prelabel: Prediction | null | undefined): number[] {
    return prelabel && this.#setup.rules.assignsLabels ? this.#toOutputs(prelabel.labels) : [];
  }

  getRuleOutputs(row: number): number[] {
    return this.#toRuleOutputs(this.#prelabels.get(row));
  }

  hasFeatures(row: number): boolean {
    return this.pool.sample.has(row) || this.trainingExamples.has(row);
  }

  getFeatures(row: number): SparseVector {
    return (
      this.pool.sample.get(row) ??
      this.trainingExamples.get(row)?.features ??
      this.pool.space.features(this.#setup.readNote(row))
    );
  }

  #toPriorExample(row: number): PriorExample {
    return { features: this.getFeatures(row), ruleOutputs: this.getRuleOutputs(row) };
  }

  getCandidate(row: number): QueueCandidate {
    const { features, ruleOutputs: ruled } = this.#toPriorExample(row);
    return {
      ruleOutputs: ruled,
      isExclusive: this.#isExclusive,
      decidedOutputs: this.trainingExamples.get(row)?.outputs,
      getProbabilities: () => this.#learner.computeProbabilities(this.#model, { features, ruleOutputs: ruled }),
      getTextProbabilities: () => this.#learner.computeProbabilities(this.#model, { features, ruleOutputs: [] }),
    };
  }

  /** The learner's input is only the rules' label. If the config weights the rules, their scores are averaged in as log-odds. */
  #blendWithRules(learnerProbabilities: Float32Array, prelabel: Prediction | null | undefined): Float32Array {
    const { rulePseudoCount: rulesWorth } = this.#setup.config;
    if (!rulesWorth || !prelabel) return learnerProbabilities;
    const ruleWeight = rulesWorth / (rulesWorth + this.trainingExamples.size);
    const odds = learnerProbabilities.map(
      (probability, output) =>
        probability ** (1 - ruleWeight) * (prelabel.scores[this.#labels[output]?.id] ?? probability) ** ruleWeight,
    );
    const total = odds.reduce((sum, value) => sum + value);
    return odds.map((value) => value / total);
  }

  /** Returns the rules' prediction if it has a label that the model does not cover. */
  toPrediction(learnerProbabilities: Float32Array, prelabel: Prediction | null | undefined): Prediction {
    if (prelabel?.labels.some((label) => !this.#outputs.has(label)))
      return { labels: prelabel.labels, scores: prelabel.scores };
    const probabilities = this.#blendWithRules(learnerProbabilities, prelabel);
    const labels = this.#labels;
    const bestOutput = probabilities.indexOf(Math.max(...probabilities));
    const selected = labels.filter(
      (_, output) => (output === bestOutput && this.#expectsLabel) || probabilities[output] > 0.5,
    );
    return {
      labels: selected.map(({ id }) => id),
      scores: Object.fromEntries(labels.map(({ id }, output) => [id, probabilities[output]])),
    };
  }

  /** For a note from outside the pool. */
  predictNote(note: Note, prelabel: Prediction): Prediction {
    const features = this.#externalFeatures.get(note) ?? this.pool.space.features(note);
    this.#externalFeatures.set(note, features);
    const priorExample = { features, ruleOutputs: this.#toRuleOutputs(prelabel) };
    return this.toPrediction(this.#learner.computeProbabilities(this.#model, priorExample), prelabel);
  }

  findEvidence(text: string, label: string): Evidence[] {
    const output = this.#outputs.get(label);
    if (output === undefined || this.trainingExamples.size < MIN_EXAMPLES_TO_EXPLAIN) return [];
    const words = findInfluentialWords(text, output, this.#model, this.pool.space);
    return words.map((word) => ({ ...word, label, status: 'present' }));
  }
}
