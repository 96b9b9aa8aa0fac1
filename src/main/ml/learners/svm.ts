import { z } from 'zod';
import { formatCount } from '../../../shared/format.ts';
import { degreeSchema, fitKernelMachine, type KernelMachine, kernelMachine } from './kernel-machine.ts';
import { type Learner, buildBinaryProblems } from './learner.ts';
import { type LinearState, linearMethods, createLinearState } from './linear.ts';
import { fitLinearSvms } from './linear-svm.ts';

/** The kernel matrix is held in memory: 400 MB at this size. */
const MAX_KERNEL_ROWS = 10_000;
/** A search fits each candidate five times, so its limit for non-linear kernels is lower. */
const MAX_KERNEL_ROWS_TO_TUNE = 3_000;

const parameters = z.strictObject({
  kernel: z.enum(['linear', 'polynomial', 'rbf', 'sigmoid']).default('linear'),
  c: z.number().positive().default(0.1),
  /** For the linear kernel. The others always use the hinge. */
  loss: z.enum(['squared-hinge', 'hinge']).default('squared-hinge'),
  balanced: z.boolean().default(true),
  /** Divided by the rows' mean squared norm, so that one value suits any text preparation. */
  gamma: z.number().positive().max(100).default(1),
  degree: degreeSchema.default(2),
  coef0: z.number().min(0).max(10).default(0),
});

const UNUSED_PARAMETERS = {
  linear: ['gamma', 'degree', 'coef0'],
  polynomial: ['loss'],
  rbf: ['loss', 'degree', 'coef0'],
  sigmoid: ['loss', 'degree'],
};

export const svm: Learner<z.infer<typeof parameters>, LinearState | KernelMachine> = {
  title: 'SVM',
  parameters,

  getGrid(rows) {
    const linearGrid = [0.03, 0.1, 0.3, 1, 3].map((c) => ({ kernel: 'linear', c }));
    if (rows > MAX_KERNEL_ROWS_TO_TUNE) return linearGrid;
    const kernels = ['sigmoid', 'rbf', 'polynomial'] as const;
    return [...linearGrid, ...kernels.flatMap((kernel) => [0.3, 1, 3].map((c) => ({ kernel, c })))];
  },

  getRowLimitError: (rows, { kernel }) =>
    kernel !== 'linear' && rows > MAX_KERNEL_ROWS
      ? `An SVM with the ${kernel} kernel learns from up to ${formatCount(MAX_KERNEL_ROWS)} documents, and there are ${formatCount(rows)}. Use the linear kernel.`
      : undefined,

  getUnusedParameters: ({ kernel }) => UNUSED_PARAMETERS[kernel],

  fit(x, targets, options, seed) {
    const { kernel, degree, coef0 } = options;
    const problems = buildBinaryProblems(targets, options);
    if (kernel === 'linear') {
      return createLinearState(fitLinearSvms(x, problems, options.loss, seed), targets.multi);
    }
    const meanSquaredNorm = x.values.reduce((sum, value) => sum + value * value, 0) / x.rows;
    return fitKernelMachine(
      x,
      problems,
      { kernel, degree, coef0, gamma: options.gamma / (meanSquaredNorm || 1) },
      seed,
    );
  },

  getStateSchema: (shape, { kernel }) => (kernel === 'linear' ? linearMethods : kernelMachine).getStateSchema(shape),
  computeMargins: (state, x) =>
    'kernel' in state ? kernelMachine.computeMargins(state, x) : linearMethods.computeMargins(state, x),
  computeContributions: (state, x, label) =>
    'kernel' in state
      ? kernelMachine.computeContributions(state, x, label)
      : linearMethods.computeContributions(state, x, label),
};
