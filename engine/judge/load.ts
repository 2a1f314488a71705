// Works out the load that a workload offers, and sets it against the limits. This needs no run.

import { sumSimple as sum } from 'simple-statistics';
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

/** This many jobs give the mean of a drawn token count within a percent or two. */
const SAMPLED_JOBS = 10_000;

export interface LoadExcess extends Excess {
  of: 'provider' | 'limiter';
  /** This is true if the whole workload is more than the limit could take in one burst. */
  overflows: boolean;
  /** The allowance that the limit starts with covers the excess for this long. */
  lastsMs: number;
  /** That allowance hides at least half of the excess, so a longer run would fare much worse. */
  onInitialFill: boolean;
}

type Counting = Omit<LimitSettings, keyof Rates>;
/** Gives what one call uses of a limited resource, such as requests, tokens or time in a slot. */
type Demand = (inputTokens: number, outputTokens: number) => number;

interface Flow {
  from: number;
  until: number;
  total(of: Demand): number;
}

/** Lists the limits that first attempts alone exceed, on average over the time in which they arrive. */
export function exceededLimits(cell: Cell): LoadExcess[] {
  const providers = routedProviders(cell).map(({ settings }) => settings);
  const [first] = providers as [ProviderSettings];
  const { limiter } = cell.arm;
  if (first.concurrency === 'unlimited' && !first.limits && !limiter) return [];
  // A herd is a burst, and users wait for their answers, so neither has a rate.
  const flows = cell.classes
    .filter(({ poisson, recorded }) => poisson ?? recorded)
    .map((each) => classFlow(each, cell));
  const spanMs = Math.max(...flows.map(({ until }) => until)) - Math.min(...flows.map(({ from }) => from));
  if (!(spanMs > 0)) return [];
  const total = (of: Demand): number => sum(flows.map((flow) => flow.total(of)));

  /** The `copies` of a limit, one for each provider or limiter, add up. All count load as `settings` says. */
  function rateExcesses(
    of: LoadExcess['of'],
    settings: Counting,
    copies: (Rates | undefined)[],
  ): LoadExcess[] {
    const { window, per = MINUTE_MS, refund, charge } = settings;
    const counter = new RateLimits({ window, charge: refund ? 'used' : charge });
    return RATE_KEYS.flatMap((limit) => {
      const allowed = sum(copies.map((rates) => rates?.[limit] ?? Number.POSITIVE_INFINITY));
      if (!Number.isFinite(allowed)) return [];
      const inAll = total(
        (input, output) => counter.demandOf(input, output, cell.arm.maxTokens)[COUNTED[limit]],
      );
      const offered = (inAll * MINUTE_MS) / spanMs;
      // A bucket holds a period's allowance on top of its refill. A window only lends it within the first period.
      const lastsMs = (allowed * per) / (window === 'bucket' ? offered - allowed : offered);
      const onInitialFill = 2 * lastsMs >= spanMs;
      const overflows = inAll > (allowed * per) / MINUTE_MS;
      return { limit, of, offered, allowed, overflows, lastsMs, onInitialFill };
    });
  }

  const slots = sum(
    providers.map(({ concurrency }) => (concurrency === 'unlimited' ? Infinity : concurrency)),
  );
  const quotas = providers.map(({ limits }) => limits);
  const busyMs = providers.map((each) => total((input, output) => meanGenerationMs(each, input, output)));
  const limiters = quotas.flatMap((limits) =>
    Array<Rates | undefined>(limiter?.shared ? 1 : cell.clients).fill(limiter && ratesOf(limiter, limits)),
  );
  const excesses: LoadExcess[] = [
    ...(first.limits ? rateExcesses('provider', first.limits, quotas) : []),
    ...(limiter ? rateExcesses('limiter', limiter, limiters) : []),
    {
      limit: 'concurrency',
      of: 'provider',
      // The quickest provider's pace is used, so that a slow spare raises no false alarm.
      offered: Math.min(...busyMs) / spanMs,
      allowed: slots,
      overflows: total(() => 1) > slots,
      lastsMs: 0,
      onInitialFill: false,
    },
  ];
  return excesses.filter(({ offered, allowed }) => offered > allowed);
}

/** Lists the providers that the arm can send to. An arm with no route sends to the first. */
export function routedProviders({ arm, providers }: Cell): Cell['providers'] {
  const [unrouted] = providers.map(({ name }) => name);
  const classRoutes = Object.values(arm.classes ?? {}).flatMap(({ route }) => route?.to ?? []);
  const names = [...(arm.route?.to ?? [unrouted]), ...classRoutes];
  return providers.filter(({ name }) => names.includes(name));
}

function classFlow(workClass: WorkClass, { arm, seed }: Cell): Flow {
  const { from = 0, poisson = [], recorded, steps } = workClass;
  const sample = arrivalsOf(
    { ...workClass, scale: 1, herd: recorded ? undefined : SAMPLED_JOBS },
    Streams.fromSeed(seed),
  );
  const until = recorded
    ? (sample.times.at(-1) ?? from)
    : [poisson].flat().reduce((end, rate) => end + rate.for, from);
  const outputTokens = (job: number): number =>
    Math.min(
      (sample.outputTokens[job] as number) + (sample.reasoningTokens[job] as number),
      arm.maxTokens ?? Number.POSITIVE_INFINITY,
    );
  const calls = expectedJobs(workClass) * steps.length;
  const total = (of: Demand): number =>
    (sample.inputTokens.reduce((all, input, job) => all + of(input, outputTokens(job)), 0) * calls) /
    sample.times.length;
  return { from, until, total };
}
