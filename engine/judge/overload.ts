import { chargedTokens } from '../../lib/limits/token-charge.ts';
import { formatNumber } from '../../lib/results/format.ts';
import type { Warning } from '../../lib/results/manifest.ts';
import { describePoint, nameArm } from '../../lib/results/point.ts';
import { Streams } from '../../lib/time/random.ts';
import { arrivalsOf } from '../run/arrivals.ts';
import { expectedJobs, type WorkClass } from '../scenario/classes.ts';
import type { Cell, Plan } from '../scenario/plan.ts';

const MOST_WARNINGS = 5;
/** Enough to know a drawn token count's mean within a percent or two. */
const SAMPLED_JOBS = 10_000;

/** They are wanted before the runs and again with each evaluation, and drawing the sampled jobs is slow. */
const warningsByPlan = new WeakMap<Plan, Warning[]>();

/** Where first attempts alone, averaged over the time in which they arrive, are more than the provider takes. */
export function overloadWarnings(plan: Plan): Warning[] {
  const warnings = warningsByPlan.get(plan) ?? findOverloads(plan);
  warningsByPlan.set(plan, warnings);
  return warnings;
}

function findOverloads({ cells, scenario }: Plan): Warning[] {
  const known = new Map<string, string>();
  const armsByFinding = new Map<string, Cell[]>();
  for (const cell of cells) {
    const key = JSON.stringify([cell.point, cell.provider, cell.arm.maxTokens]);
    const excess = known.get(key) ?? excessIn(cell);
    known.set(key, excess);
    const finding = JSON.stringify([excess, cell.point]);
    if (excess) armsByFinding.set(finding, [...(armsByFinding.get(finding) ?? []), cell]);
  }
  const texts = [...armsByFinding].flatMap(([finding, affected]) => {
    const [excess, point] = JSON.parse(finding);
    const places =
      affected.length === Object.keys(scenario.arms).length
        ? [describePoint(point, scenario.sweep)]
        : affected.map(({ armName }) => nameArm(armName, point, scenario.sweep));
    const where = places[0] ? ` for ${places.join(', ')}` : '';
    return `The offered load exceeds the provider's limits on average${where}: ${excess}. No retry policy can mend that: work must wait, be shed, or get higher limits.`;
  });
  const more = texts.splice(MOST_WARNINGS).length;
  if (more > 0) texts.push(`The same holds in ${more} more places of the sweep.`);
  return texts.map((text) => ({ kind: 'overload', text }));
}

function excessIn(cell: Cell): string {
  const { concurrency, limits } = cell.provider;
  if (concurrency === 'unlimited' && !limits) return '';
  // A herd is a burst, which has no rate.
  const flows = cell.classes.filter(({ herd }) => herd === undefined).map((each) => demandOf(each, cell));
  const spanMs = Math.max(...flows.map(({ until }) => until)) - Math.min(...flows.map(({ from }) => from));
  if (!(spanMs > 0)) return '';
  const total = (key: 'calls' | 'tokens' | 'busyMs'): number =>
    flows.reduce((sum, flow) => sum + flow[key], 0);
  const [calls, tokens] = [total('calls'), total('tokens')];
  const loads = [
    { offered: (calls * 60_000) / spanMs, inAll: calls, limit: limits?.rpm, unit: 'requests a minute' },
    { offered: (tokens * 60_000) / spanMs, inAll: tokens, limit: limits?.tpm, unit: 'tokens a minute' },
    { offered: total('busyMs') / spanMs, inAll: calls, limit: concurrency, unit: 'generations at once' },
  ];
  // However high its rate, a workload that fits within a limit as a whole is never refused by it.
  return loads
    .filter(({ offered, inAll, limit }) => typeof limit === 'number' && offered > limit && inAll > limit)
    .map(
      ({ offered, limit, unit }) => `${formatNumber(offered)} ${unit} against ${formatNumber(Number(limit))}`,
    )
    .join(', and ');
}

interface Demand {
  from: number;
  until: number;
  calls: number;
  tokens: number;
  busyMs: number;
}

function demandOf(workClass: WorkClass, { provider, arm, seed }: Cell): Demand {
  const { from = 0, poisson = [], recorded, steps } = workClass;
  const rates = [poisson].flat();
  const sample = arrivalsOf(
    recorded ? workClass : { ...workClass, herd: SAMPLED_JOBS },
    Streams.fromSeed(seed),
  );
  const until = recorded ? (sample.times.at(-1) ?? from) : rates.reduce((end, rate) => end + rate.for, from);
  let [tokens, busyMs] = [0, 0];
  for (const [job, input] of sample.inputTokens.entries()) {
    const output = Math.min(sample.outputTokens[job] as number, arm.maxTokens ?? Number.POSITIVE_INFINITY);
    tokens += chargedTokens(provider.limits?.charge ?? 'used', input, output, arm.maxTokens);
    busyMs += provider.firstTokenDelay + output * provider.tokenDelay;
  }
  const calls = expectedJobs(workClass) * steps.length;
  const scale = calls / sample.times.length;
  return { from, until, calls, tokens: tokens * scale, busyMs: busyMs * scale };
}
