// The kinds of trouble. Each is an edit of a scenario as it is written, so whatever breaks can be saved and run.

import { routedProviders } from '../../engine/judge/load.ts';
import { arrivalsEndOf } from '../../engine/scenario/classes.ts';
import { valueAt, withValueAt } from '../../engine/scenario/paths.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { keysInForce, type NamedProvider } from '../../engine/scenario/providers.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { TROUBLE_NAMES, type TroubleLevels, type TroubleName } from '../../engine/scenario/survive.ts';
import { RATE_KEYS } from '../../lib/limits/rate-limits.ts';
import { spellDuration } from '../../lib/time/duration.ts';

type Raw = Source['raw'];
type Rule = Record<string, unknown>;

export interface Trouble {
  unit: 'share' | 'ratio' | 'ms';
  /** This much comes on an ordinary bad day. Margins in different units are ranked against it. */
  badDay: number;
  /** A search climbs these levels, and the last is the most that it tries. */
  rungs(cell: Cell): number[];
  /** Says why it does not apply, if it does not. */
  obstacle(cell: Cell): string | false;
  apply(raw: Raw, cell: Cell, level: number): Raw;
  /** Where it comes in whole steps, this is the level that `apply` really brings about. */
  asApplied?(cell: Cell, level: number): number;
  /** A trouble that passes has the time at which it does. */
  endsAt?(cell: Cell, level: number): number;
}

const SHARES = [0.001, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9];
const FACTORS = [1.1, 1.25, 1.5, 2, 3, 5, 7, 10];
const SHARES_OF_THE_RUN = [0.003, 0.01, 0.03, 0.1, 0.25, 0.5];
/** A herd arrives in one instant, so its outages are shares of this. */
const HERD_SPAN_MS = 1_200_000;
const SLOWEST = 10_000;

export const TROUBLES: Record<TroubleName, Trouble> = {
  errors: faultOnAShare({ status: 503 }, 0.1),
  hangs: faultOnAShare({ connection: 'hang' }, 0.02),
  'broken-streams': faultOnAShare({ stream: 'reset' }, 0.02),
  slow: {
    unit: 'ratio',
    badDay: 4,
    rungs: () => FACTORS,
    obstacle: lacksProvider,
    // Only the first slow rule that hits applies, so the scenario's own are made slower too.
    apply: (raw, cell, factor) =>
      withFaults(raw, struckProvider(cell), (rules) => [
        ...rules.map((rule) =>
          rule.slow ? { ...rule, slow: Math.min(SLOWEST, times(rule.slow, factor)) } : rule,
        ),
        { slow: factor },
      ]),
  },
  growth: {
    unit: 'ratio',
    badDay: 1.5,
    rungs: () => FACTORS,
    obstacle: () => false,
    apply: (raw, _, factor) => set(raw, 'workload.scale', times(valueAt(raw, 'workload.scale') ?? 1, factor)),
  },
  quota: {
    unit: 'share',
    badDay: 0.25,
    rungs(cell) {
      const { concurrency } = struckProvider(cell).settings;
      // The last slot is never taken away.
      const most = Math.min(0.9, concurrency === 'unlimited' || concurrency === 1 ? 1 : 1 - 1 / concurrency);
      return [...[0.03, 0.1, 0.2, 0.35, 0.5, 0.7].filter((share) => share < most), most];
    },
    obstacle: (cell) => lacksProvider(cell) || (quotasOf(cell).length === 0 && 'there is no limit to lower'),
    apply: (raw, cell, share) =>
      quotasOf(cell).reduce((edited, [key, amount]) => {
        const left = times(amount, 1 - share);
        const whole = key.startsWith('limits.') ? left : Math.floor(left);
        return set(edited, `${pathOf(struckProvider(cell))}.${key}`, Math.max(1, whole));
      }, raw),
    asApplied(cell, share) {
      const [[key, slots = 1] = [], ...others] = quotasOf(cell);
      if (key !== 'concurrency' || others.length > 0) return share;
      return Number((1 - Math.max(1, Math.floor(times(slots, 1 - share))) / slots).toPrecision(3));
    },
  },
  outage: outageOf((cell) => [struckProvider(cell)], lacksProvider),
  'outage-of-all': outageOf(
    ({ providers }) => providers,
    ({ providers }) => providers.length < 2 && 'there is only one provider',
  ),
  spike: {
    unit: 'ratio',
    badDay: 3,
    rungs: () => FACTORS,
    obstacle: (cell) =>
      cell.classes[0]?.spike
        ? 'the workload has a spike of its own'
        : spanOf(cell).ms === 0 && 'the jobs all arrive at once',
    apply: (raw, cell, factor) =>
      set(raw, 'workload.spike', {
        factor,
        from: spellDuration(onsetOf(cell)),
        for: spellDuration(spikeLength(cell)),
      }),
    endsAt: (cell) => onsetOf(cell) + spikeLength(cell),
  },
};

/** An outage or a spike passes, so an arm can recover from it. */
export function isTemporary(name: TroubleName): boolean {
  return TROUBLES[name].endsAt !== undefined;
}

/** Gives the level at which there is no trouble. */
export function calmLevel(name: TroubleName): number {
  return TROUBLES[name].unit === 'ratio' ? 1 : 0;
}

/** Gives the level that is `share` of the way from no trouble to `level`. */
export function partOf(name: TroubleName, level: number, share: number): number {
  return times(calmLevel(name) + (level - calmLevel(name)) * share, 1);
}

/** `raw` must hold the cell's arm alone, at the cell's sweep point. */
export function withTrouble(raw: Raw, cell: Cell, levels: TroubleLevels): Raw {
  const names = TROUBLE_NAMES.filter(
    (name) => (levels[name] ?? 0) > calmLevel(name) && !TROUBLES[name].obstacle(cell),
  );
  return names.reduce(
    (edited, name) => TROUBLES[name].apply(edited, cell, levels[name] as number),
    withProvidersSpeltOut(raw, cell),
  );
}

/** Gives the stretch in which measured jobs arrive. */
export function spanOf({ classes, warmup = 0, horizon = Number.POSITIVE_INFINITY }: Cell): {
  from: number;
  ms: number;
} {
  const from = Math.max(warmup, Math.min(...classes.map(({ from = 0 }) => from)));
  return { from, ms: Math.max(0, Math.min(horizon, Math.max(...classes.map(arrivalsEndOf))) - from) };
}

/** Trouble strikes the first provider that the arm can call. */
export function struckProvider(cell: Cell): NamedProvider {
  return routedProviders(cell)[0] as NamedProvider;
}

export function spikeLength(cell: Cell): number {
  return Math.ceil(spanOf(cell).ms / 10);
}

function onsetOf(cell: Cell): number {
  const { from, ms } = spanOf(cell);
  return from + Math.round(ms / 4);
}

function faultOnAShare(fault: Rule, badDay: number): Trouble {
  return {
    unit: 'share',
    badDay,
    rungs: () => SHARES,
    obstacle: lacksProvider,
    apply: (raw, cell, rate) =>
      withFaults(raw, struckProvider(cell), (rules) => [{ ...fault, rate }, ...rules]),
  };
}

function outageOf(victims: (cell: Cell) => NamedProvider[], obstacle: Trouble['obstacle']): Trouble {
  return {
    unit: 'ms',
    badDay: 60_000,
    rungs: (cell) => SHARES_OF_THE_RUN.map((share) => share * (spanOf(cell).ms || HERD_SPAN_MS)),
    obstacle,
    apply(raw, cell, ms) {
      const [from, until] = [0, ms].map((offset) => spellDuration(times(onsetOf(cell) + offset, 1)));
      const prepend = (rules: Rule[]): Rule[] => [{ status: 503, from, until }, ...rules];
      return victims(cell).reduce((edited, provider) => withFaults(edited, provider, prepend), raw);
    },
    endsAt: (cell, ms) => onsetOf(cell) + ms,
  };
}

function lacksProvider({ service }: Cell): string | false {
  return service !== 'chat' && 'the jobs call no provider';
}

function quotasOf(cell: Cell): [key: string, amount: number][] {
  const { settings } = struckProvider(cell);
  return ['concurrency', 'batching.memory', ...RATE_KEYS.map((key) => `limits.${key}`)]
    .map((key): [string, number] => [key, Number(valueAt(settings, key))])
    .filter(([, amount]) => amount > 1);
}

/** Gives each provider all the keys that are in force for it, so that an edit to one is final and reaches no other. */
function withProvidersSpeltOut(raw: Raw, { armName }: Cell): Raw {
  const { provider: common = {}, providers, arms } = raw as Record<string, Record<string, Raw>>;
  const { provider: ofArm, ...arm } = arms?.[armName] ?? {};
  const inForce = (own: Raw): Raw => keysInForce(common, own, (ofArm ?? {}) as Raw);
  const alone = { ...raw, arms: { [armName]: arm } };
  if (!providers) return ofArm ? { ...alone, provider: inForce({}) } : alone;
  const { faults: _, ...shared } = common;
  const named = Object.entries(providers).map(([name, own]) => [name, inForce(own)]);
  return { ...alone, provider: shared, providers: Object.fromEntries(named) };
}

function withFaults(raw: Raw, provider: NamedProvider, change: (rules: Rule[]) => Rule[]): Raw {
  const path = `${pathOf(provider)}.faults`;
  return set(raw, path, change((valueAt(raw, path) ?? []) as Rule[]));
}

function pathOf({ name }: NamedProvider): string {
  return name ? `providers.${name}` : 'provider';
}

function set(raw: Raw, path: string, value: unknown): Raw {
  return withValueAt(raw, path, value, path);
}

/** A product is rounded, since 10 × (1 − 0.9) would otherwise be no whole slot. */
function times(amount: unknown, factor: number): number {
  return Number((Number(amount) * factor).toPrecision(10));
}
