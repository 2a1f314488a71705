import * as z from 'zod';
import { distributionOf, meanOf } from '../../lib/time/distribution.ts';
import { duration, positiveDuration } from '../../lib/time/duration.ts';
import { localText } from '../results/local-text.ts';
import { LIMITS } from './limits.ts';
import { label } from './names.ts';
import { traceOptions } from './trace.ts';

export const ARRIVAL_KEYS = ['herd', 'poisson', 'trace', 'users'] as const;

const rate = z.strictObject({ perSecond: z.number().min(0), for: positiveDuration });
const tokens = distributionOf(z.int().min(0).max(LIMITS.tokens));

const step = z.strictObject({
  name: label,
  optional: z.boolean().default(false).describe('Lets an envelope skip it, and end the job as degraded'),
  sideEffect: z.boolean().default(false).describe('Takes effect each time the provider finishes it'),
  parallel: z
    .int()
    .min(1)
    .max(LIMITS.parallel)
    .optional()
    .describe('Makes this many calls at once, and is done when all are'),
  inputTokens: tokens.optional().describe("Default: the job's"),
  outputTokens: tokens.optional().describe("Default: the job's"),
  reasoningTokens: tokens.optional().describe("Default: the job's"),
});
export type WorkStep = z.output<typeof step>;

const users = z.strictObject({
  count: z
    .int()
    .min(1)
    .max(LIMITS.users)
    .describe('How many there are. Each starts partway through a think, and stays with one client'),
  for: positiveDuration.describe('No turn is sent after this long'),
  think: distributionOf(duration)
    .prefault('0ms')
    .refine(
      (think) => meanOf(think) >= 1,
      'users who never wait would send without end when a call fails at once. Give them a think time of 1ms or more, such as think: 10s',
    )
    .describe('From the end of one turn to the start of the next'),
  turns: z
    .int()
    .min(1)
    .max(LIMITS.turns)
    .default(1)
    .describe('After this many, the user starts a new conversation'),
  patience: positiveDuration
    .optional()
    .describe('A user cancels a turn that takes this long, and sends it again'),
});

const flowShape = {
  herd: z.int().min(1).max(LIMITS.jobs).optional().describe('That many jobs at once'),
  poisson: z
    .union([rate, z.array(rate).min(1).max(1000)])
    .optional()
    .describe('Random arrivals, as `{ perSecond, for }` or a list of those, one after another'),
  trace: z
    .strictObject({
      file: z.string().min(1).describe('Relative to the scenario file'),
      speed: z.number().min(0.0001).default(1).describe('2 replays it twice as fast'),
      ...traceOptions,
    })
    .optional()
    .describe('Replays the arrivals and sizes of a log'),
  users: users.optional().describe('Users who each send a turn, wait for it, think and send the next'),
  from: duration.optional().describe('When the arrivals start; default: `0ms`'),
  inputTokens: tokens.optional(),
  outputTokens: tokens.optional(),
  reasoningTokens: tokens
    .optional()
    .describe('Tokens made before the first text, and billed as output; default: 0'),
  sharedPrefix: z
    .int()
    .min(0)
    .max(LIMITS.tokens)
    .optional()
    .describe(
      'Tokens that stand before every prompt, such as a system prompt, and that a cache can keep; default: 0',
    ),
  scale: z
    .number()
    .min(0.001)
    .max(10_000)
    .optional()
    .describe('Multiplies the traffic, over the same time; default: 1'),
  steps: z
    .array(step)
    .min(1)
    .max(LIMITS.steps)
    .optional()
    .describe('The calls of a job, in order; default: a single call'),
  priority: z.number().optional().describe('Higher goes first at a gate or a limiter; default: 0'),
  deadline: positiveDuration
    .optional()
    .describe('Cancels a job this long after it arrived, or fails it at once if a wait would outlast that'),
};

const flow = z.strictObject(flowShape);
/** One stream of jobs. */
export type Flow = z.output<typeof flow>;

function arrivalKeysOf(candidate: Flow): string[] {
  return ARRIVAL_KEYS.filter((key) => candidate[key] !== undefined);
}

export const workload = z
  .strictObject({
    ...flowShape,
    inputTokens: tokens.default(20).describe("The size of a job's prompt, unless a trace gives it"),
    outputTokens: tokens.default(13).describe('The size of its answer, unless a trace gives it'),
    spike: z
      .strictObject({ factor: z.number().min(1).max(100), from: duration, for: positiveDuration })
      .optional()
      .describe('Multiplies the traffic of every class for a while, as `{ factor, from, for }`'),
    clients: z
      .int()
      .min(1)
      .max(LIMITS.clients)
      .default(1)
      .describe('Independent clients, each with its own policies'),
    classes: z
      .record(
        label,
        flow
          .extend({ label: localText.optional().describe('Its name in figures and on the page') })
          .refine(
            (each) => arrivalKeysOf(each).length === 1,
            'needs exactly one of herd, poisson, trace and users',
          ),
      )
      .refine((classes) => Object.keys(classes).length > 0, 'needs at least one class')
      .refine((classes) => Object.keys(classes).length <= 20, 'takes at most 20 classes')
      .optional()
      .describe("Classes of work, each with its own arrivals. The workload's other keys are their defaults"),
  })
  .refine(
    (each) => arrivalKeysOf(each).length + (each.classes ? 1 : 0) === 1,
    'needs exactly one of herd, poisson, trace, users and classes',
  );
export type Workload = z.output<typeof workload>;
