// What is run on both clocks. Each case has one arm, and takes a few seconds at most.

import type { Cell } from '../../engine/scenario/plan.ts';
import type { ScenarioInput } from '../../engine/scenario/schema.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { CHAPTER_PROVIDER } from '../../mock-provider/chapter.ts';
import { loadPlan } from '../../runner/scenario/load.ts';

export interface CalibrationCase extends Pick<ScenarioInput, 'provider' | 'workload'> {
  name: string;
  arm: ScenarioInput['arms'][string];
  /** Who gets a slot turns on the order of arrival, so the scenario does not determine the refusals. */
  isRace?: boolean;
}

export const IN_TURN_TOKEN_MS = 10;

/** Fitted on: what one call adds when nothing else is going on. */
export const IN_TURN = {
  name: 'calls-in-turn',
  provider: { tokenDelay: `${IN_TURN_TOKEN_MS}ms` },
  workload: { herd: 20, outputTokens: 1 },
  arm: { gate: 1 },
} satisfies CalibrationCase;

/** Fitted on: what each of many calls at once adds. */
export const AT_ONCE = {
  name: 'calls-at-once',
  provider: { tokenDelay: '0ms' },
  workload: { herd: 100, outputTokens: 1 },
  arm: {},
} satisfies CalibrationCase;

const one = { herd: 1 };
const steady = { poisson: { perSecond: 10, for: '2s' } };
const forEver = { attempts: 'unlimited' } as const;

/** The fit never sees these. */
export const CHECKS: CalibrationCase[] = [
  { name: 'streaming', workload: one, arm: {} },
  { name: 'blocking', workload: one, arm: { stream: false } },
  {
    name: 'gate',
    provider: { ...CHAPTER_PROVIDER, tokenDelay: '9ms' },
    workload: { herd: 20 },
    arm: { gate: 3 },
  },
  {
    name: 'backoff',
    provider: { faults: [{ status: 401 }] },
    workload: one,
    arm: { retry: { on: 'all', attempts: 4, backoff: 'exponential' } },
  },
  {
    name: 'idempotency',
    workload: one,
    arm: {
      stream: false,
      timeout: { total: '300ms' },
      retry: { attempts: 2, backoff: 'constant', base: '300ms' },
      idempotencyKey: true,
    },
  },
  {
    name: 'stall',
    provider: { faults: [{ stream: 'stall', after: 5 }] },
    workload: one,
    arm: { timeout: { idle: '500ms' } },
  },
  { name: 'reset', provider: { faults: [{ stream: 'reset', after: 5 }] }, workload: one, arm: {} },
  {
    name: 'random-faults',
    provider: { faults: [{ status: 503, rate: 0.3 }] },
    workload: steady,
    arm: { retry: { attempts: 4 } },
  },
  {
    name: 'limiter',
    provider: { limits: { tpm: 66_000 } },
    workload: { herd: 21, inputTokens: 3000 },
    arm: { limiter: { tpm: 60_000, window: 'bucket' } },
  },
  {
    name: 'queue',
    provider: { concurrency: 3, tokenDelay: '30ms', retryAfter: '500ms' },
    workload: steady,
    arm: {
      envelope: {
        signal: [429],
        disposition: { kind: 'queue', capacity: 100, whenFull: 'fail-newest' },
        preserve: ['item', 'position', 'steps'],
        pending: { location: 'open-work', owner: 'support', alertAfter: '1m' },
      },
    },
    isRace: true,
  },
  {
    name: 'herd-20',
    provider: { ...CHAPTER_PROVIDER, tokenDelay: '20ms' },
    workload: { herd: 20 },
    arm: { retry: { ...forEver, retryAfter: 'floor' } },
    isRace: true,
  },
  // The model's weak spot, kept in view: an answer takes less time than the herd takes to be sent.
  {
    name: 'herd-in-step',
    provider: { ...CHAPTER_PROVIDER, tokenDelay: '1ms' },
    workload: { herd: 50 },
    arm: { retry: { ...forEver, retryAfter: 'ignore', backoff: 'constant', base: '300ms' } },
    isRace: true,
  },
];

export async function cellOf(
  { name, provider, workload, arm }: CalibrationCase,
  network?: ScenarioInput['network'],
): Promise<Cell> {
  const { cells } = await loadPlan(
    sourceOf({ provider, network, workload, arms: { [name]: arm } }, 'calibrate'),
  );
  return cells[0] as Cell;
}
