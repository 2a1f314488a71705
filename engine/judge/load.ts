// The load that a workload offers, against the limits that it meets. No run is needed.

import { ratesOf } from '../../lib/client/policies/limiter.ts';
import {
  COUNTED,
  type LimitSettings,
  RATE_KEYS,
  RateLimits,
  type Rates,
} from '../../lib/limits/rate-limits.ts';
import { MINUTE_MS } from '../../lib/limits/rate-window.ts';
import { Streams } from '../../lib/time/random.ts';
import { meanGenerationMs } from '../../mock-provider/pace.ts';
import type { ProviderSettings } from '../../mock-provider/settings.ts';
import type { Excess } from '../results/manifest-warnings.ts';
import { arrivalsOf } from '../run/arrivals.ts';
import { expectedJobs, type WorkClass } from '../scenario/classes.ts';
import type { Cell } from '../scenario/plan.ts';

/** Enough to know a drawn token count's mean within a percent or two. */
const SAMPLED_JOBS = 10_000;

export interface LoadExcess extends Excess {
  of: 'provider' | 'limiter';
  /** Whether the workload is too large as a whole for the limit to take at once. */
  overflows: boolean;
  /** How long the allowance that the limit starts with covers the excess. */
  lastsMs: number;
  /** That allowance hides at least half of the excess, so a longer run would fare much worse. */
  onInitialFill: boolean;
}

type Counting = Omit<LimitSettings, keyof Rates>;
/** What one call uses of something. */
type Demand = (inputTokens: number, outputTokens: number) => number;

interface Flow {
  from: number;
  until: number;
  total(of: Demand): number;
}

/** Each limit that first attempts alone exceed, on average over the time in which they arrive. */
export function exceededLimits(cell: Cell): LoadExcess[] {
  const providers = routedProviders(cell).map(({ settings }) => settings);
  const [first] = providers as [ProviderSettings];
  const { limiter } = cell.arm;
  if (first.concurrency === 'unlimited' && !first.limits && !limiter) return [];
  // A herd is a burst, and users wait for their answers, so neither has a rate.
  const flows = cell.classes
    .filter(({ poisson, recorded }) => poisson ?? recorded)
    .map((each) => flowOf(each, cell));
  const spanMs = Math.max(...flows.map(({ until }) => until)) - Math.min(...flows.map(({ from }) => from));
  if (!(spanMs > 0)) return [];
  const total = (of: Demand): number => flows.reduce((sum, flow) => sum + flow.total(of), 0);

  /** `copies` of a limit take the load together, and count it as the first does. */
  function rateExcesses(
    of: LoadExcess['of'],
    settings: Counting,
    copies: (Rates | undefined)[],
  ): LoadExcess[] {
    const counter = new RateLimits({
      window: settings.window,
      charge: settings.refund ? 'used' : settings.charge,
    });
    return RATE_KEYS.flatMap((limit) => {
      const allowed = sum(copies.map((rates) => rates?.[limit] ?? Number.POSITIVE_INFINITY));
      if (!Number.isFinite(allowed)) return [];
      const inAll = total(
        (input, output) => counter.demandOf(input, output, cell.arm.maxTokens)[COUNTED[limit]],
      );
      const offered = (inAll * MINUTE_MS) / spanMs;
      // A bucket holds a period's allowance on top of its refill. A window only lends it within the first period.
      const { window, per = MINUTE_MS } = settings;
      const lastsMs = (allowed * per) / (window === 'bucket' ? offered - allowed : offered);
      const onInitialFill = 2 * lastsMs >= spanMs;
      return {
        limit,
        of,
        offered,
        allowed,
        overflows: inAll > (allowed * per) / MINUTE_MS,
        lastsMs,
        onInitialFill,
      };
    });
  }

  const slots = sum(
    providers.map(({ concurrency }) =>
      concurrency === 'unlimited' ? Number.POSITIVE_INFINITY : concurrency,
    ),
  );
  const limiters = providers.flatMap(({ limits }) =>
    Array<Rates | undefined>(limiter?.shared ? 1 : cell.clients).fill(limiter && ratesOf(limiter, limits)),
  );
  const excesses: LoadExcess[] = [
    ...(first.limits
      ? rateExcesses(
          'provider',
          first.limits,
          providers.map(({ limits }) => limits),
        )
      : []),
    ...(limiter ? rateExcesses('limiter', limiter, limiters) : []),
    {
      limit: 'concurrency',
      of: 'provider',
      // At the pace of the quickest, so that a slow spare raises no false alarm.
      offered:
        Math.min(
          ...providers.map((each) => total((input, output) => meanGenerationMs(each, input, output))),
        ) / spanMs,
      allowed: slots,
      overflows: total(() => 1) > slots,
      lastsMs: 0,
      onInitialFill: false,
    },
  ];
  return excesses.filter(({ offered, allowed }) => offered > allowed);
}

/** Those that the arm can send to. */
export function routedProviders({ arm, providers }: Cell): Cell['providers'] {
  const [unrouted] = providers.map(({ name }) => name);
  const ofClasses = Object.values(arm.classes ?? {}).flatMap(({ route }) => route?.to ?? []);
  const names = [...(arm.route?.to ?? [unrouted]), ...ofClasses];
  return providers.filter(({ name }) => names.includes(name));
}

function flowOf(workClass: WorkClass, { arm, seed }: Cell): Flow {
  const { from = 0, poisson = [], recorded, steps } = workClass;
  const sample = arrivalsOf(
    { ...workClass, scale: 1, herd: recorded ? undefined : SAMPLED_JOBS },
    Streams.fromSeed(seed),
  );
  const until = recorded
    ? (sample.times.at(-1) ?? from)
    : [poisson].flat().reduce((end, rate) => end + rate.for, from);
  const outputOf = (job: number): number =>
    Math.min(
      (sample.outputTokens[job] as number) + (sample.reasoningTokens[job] as number),
      arm.maxTokens ?? Number.POSITIVE_INFINITY,
    );
  const calls = expectedJobs(workClass) * steps.length;
  const total = (of: Demand): number =>
    (sample.inputTokens.reduce((all, input, job) => all + of(input, outputOf(job)), 0) * calls) /
    sample.times.length;
  return { from, until, total };
}

function sum(values: number[]): number {
  return values.reduce((all, value) => all + value, 0);
}
