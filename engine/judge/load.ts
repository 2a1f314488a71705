// Works out the load that a workload offers, and sets it against the limits. Only the load of users needs a run,
// since they send less when they are kept waiting.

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
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { meanOf } from '../../lib/time/distribution.ts';
import { Streams } from '../../lib/time/random.ts';
import { meanGenerationMs } from '../../mock-provider/pace.ts';
import type { ProviderSettings } from '../../mock-provider/settings.ts';
import type { Excess } from '../results/manifest-warnings.ts';
import type { Metrics } from '../results/metrics.ts';
import { arrivalsOf } from '../run/arrivals.ts';
import { addedPrefix, expectedJobs, type WorkClass } from '../scenario/classes.ts';
import type { Cell } from '../scenario/plan.ts';
import { throughput } from './throughput.ts';

/** This many jobs give the mean of a drawn token count within a percent or two. */
const SAMPLED_JOBS = 10_000;
/** Users who are held to a limit always use up its fill. That matters only if they got this much more by it. */
const FILL_THAT_FLATTERS = 1.1;

/** Gives the metrics of a class of work, in one run or on average. */
export type Measured = (className: string) => Metrics | undefined;

export interface Load extends Excess {
  of: 'provider' | 'limiter';
  /** This is true if the whole workload is more than the limit could take in one burst. */
  overflows: boolean;
  /** The allowance that the limit starts with covers the excess for this long. */
  lastsMs: number;
  /** That allowance hides at least half of the excess, so a longer run would fare much worse. */
  onInitialFill: boolean;
}

const NO_FILL = { of: 'provider', lastsMs: 0, onInitialFill: false } as const;

type Counting = Omit<LimitSettings, keyof Rates>;
/** Gives what one call uses of a limited resource, such as requests, tokens or time in a slot. */
type Demand = (inputTokens: number, outputTokens: number) => number;

interface Flow {
  from: number;
  until: number;
  total(of: Demand): number;
}

export function exceededLimits(cell: Cell, measured?: Measured): Load[] {
  return offeredLoads(cell, measured).filter(({ offered, allowed }) => offered > allowed);
}

/**
 * Gives the load of first attempts on each limit, on average over the time in which they arrive. Users count
 * only if they were `measured`, and never against slots, which they cannot outnumber for long.
 */
export function offeredLoads(cell: Cell, measured?: Measured): Load[] {
  const providers = routedProviders(cell).map(({ settings }) => settings);
  const [first] = providers as [ProviderSettings];
  const { limiter } = cell.arm;
  const isShared = providers.some(({ queue, batching }) => queue ?? batching);
  if (first.concurrency === 'unlimited' && !first.limits && !limiter && !isShared) return [];
  // A herd is a burst, so it has no rate.
  const arriving = cell.classes
    .filter(({ poisson, recorded }) => poisson ?? recorded)
    .map((each) => classFlow(each, cell));
  const ofUsers = cell.classes.flatMap((each) => usersFlow(each, cell, measured?.(each.name)) ?? []);
  const flows = [...arriving, ...ofUsers];
  const spanMs = Math.max(...flows.map(({ until }) => until)) - Math.min(...flows.map(({ from }) => from));
  if (!(spanMs > 0)) return [];
  const total = (of: Demand, among = flows): number => sum(among.map((flow) => flow.total(of)));

  /** The `copies` of a limit, one for each provider or limiter, add up. All count load as `settings` says. */
  function rateLoads(of: Load['of'], settings: Counting, copies: (Rates | undefined)[]): Load[] {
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
      const onInitialFill =
        2 * lastsMs >= spanMs && (ofUsers.length === 0 || offered > FILL_THAT_FLATTERS * allowed);
      const overflows = inAll > (allowed * per) / MINUTE_MS;
      return { limit, of, offered, allowed, overflows, lastsMs, onInitialFill };
    });
  }

  const calls = total(() => 1, arriving);
  const slots = sum(
    providers.map(({ concurrency }) => (concurrency === 'unlimited' ? Infinity : concurrency)),
  );

  function slotLoad(): Load {
    const busyMs = providers.map((each) =>
      total((input, output) => meanGenerationMs(each, input, output), arriving),
    );
    // The quickest provider's pace is used, so that a slow spare raises no false alarm.
    const offered = Math.min(...busyMs) / spanMs;
    return { ...NO_FILL, limit: 'concurrency', offered, allowed: slots, overflows: calls > slots };
  }

  function throughputLoad(): Load {
    const allowed =
      sum(providers.map((each) => throughput(each, (of) => total(of, arriving) / calls))) * MINUTE_MS;
    const overflows = calls > (Number.isFinite(slots) ? slots : 1);
    return { ...NO_FILL, limit: 'throughput', offered: (calls * MINUTE_MS) / spanMs, allowed, overflows };
  }

  const quotas = providers.map(({ limits }) => limits);
  // A limiter stands before each provider of a route, but before a router as a whole.
  const limited = CLIENT_MODELS.get(cell.arm.client)?.reaches ? [cell.provider.limits] : quotas;
  const limiters = limited.flatMap((limits) =>
    Array<Rates | undefined>(limiter?.shared ? 1 : cell.clients).fill(limiter && ratesOf(limiter, limits)),
  );
  const loads: Load[] = [
    ...(first.limits ? rateLoads('provider', first.limits, quotas) : []),
    ...(limiter ? rateLoads('limiter', limiter, limiters) : []),
    isShared ? throughputLoad() : slotLoad(),
  ];
  return loads.filter(({ allowed }) => Number.isFinite(allowed));
}

/** Says whether the measured jobs fare better than later ones would, thanks to the limit's first allowance. */
export function livesOnFill({ onInitialFill, lastsMs }: Load, { warmup = 0 }: Cell): boolean {
  return onInitialFill && lastsMs > warmup;
}

/** Lists the providers that the arm can send to. An arm with no route or router sends to the first. */
export function routedProviders({ arm, providers }: Cell): Cell['providers'] {
  const all = providers.map(({ name }) => name);
  const model = CLIENT_MODELS.get(arm.client);
  const chosen = model?.reaches?.(model.options.parse(arm.clientOptions), all);
  if (chosen) return providers.filter((_, index) => chosen.includes(index));
  const [unrouted] = all;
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
    (sample.inputTokens.reduce(
      (all, input, job) => all + of(addedPrefix(workClass) + input, outputTokens(job)),
      0,
    ) *
      calls) /
    sample.times.length;
  return { from, until, total };
}

/** A conversation's input grows turn by turn, so the size of a call is taken from what was billed. */
function usersFlow(
  workClass: WorkClass,
  { arm, warmup = 0, horizon }: Cell,
  metrics: Metrics = {},
): Flow | undefined {
  const { from = 0, users, steps, inputTokens, outputTokens, reasoningTokens = 0 } = workClass;
  const { jobs, billed, billed_tokens: tokens = 0 } = metrics;
  if (!users || !jobs) return undefined;
  const until = from + users.for;
  const measuredMs = Math.min(until, horizon ?? until) - Math.max(from, warmup);
  const output = Math.min(
    meanOf(outputTokens) + meanOf(reasoningTokens),
    arm.maxTokens ?? Number.POSITIVE_INFINITY,
  );
  const input = billed ? Math.max(0, tokens / billed - output) : addedPrefix(workClass) + meanOf(inputTokens);
  const calls = (jobs * steps.length * users.for) / measuredMs;
  return { from, until, total: (of) => calls * of(input, output) };
}
