// When each of a run's faults was in force.

import { formatValue } from '../../../engine/results/format.ts';
import { providersOn } from '../../../engine/run/stage.ts';
import type { Cell } from '../../../engine/scenario/plan.ts';
import { MESSAGE_LOOP } from '../../../lib/time/event-loop.ts';
import { Streams } from '../../../lib/time/random.ts';
import { VirtualClock } from '../../../lib/time/virtual-clock.ts';
import type { FaultRule } from '../../../mock-provider/faults/rules.ts';
import type { FaultPeriod, ReplayedFault } from '../replay.ts';

/** A calm shorter than this share of the run could not be seen. */
const FINEST = 1 / 1000;

export function faultsIn(cell: Cell, run: number, endMs: number): ReplayedFault[] {
  // Providers made from the run's seed draw the run's spells again.
  const hooks = { forProvider: () => ({}), fail() {} };
  const providers = providersOn(
    cell,
    new VirtualClock(MESSAGE_LOOP),
    Streams.fromSeed(cell.seed).for(run),
    hooks,
  );
  const ofProviders = providers.flatMap(({ faults }, index) =>
    faults.periodsBefore(endMs).map(
      ({ rule, periods }): ReplayedFault => ({
        ...kindOf(rule),
        provider: cell.providers[index]?.name,
        rate: rule.rate,
        first: rule.first,
        model: rule.model,
        periods: joined(periods, endMs * FINEST),
      }),
    ),
  );
  const crashes = cell.crashes
    .filter(({ at }) => at < endMs)
    .map(
      ({ at, for: down }): ReplayedFault => ({ kind: 'crash', periods: [[at, Math.min(at + down, endMs)]] }),
    );
  return [...ofProviders, ...crashes].filter(({ periods }) => periods.length > 0);
}

function kindOf(rule: FaultRule): Pick<ReplayedFault, 'kind' | 'value'> {
  if ('status' in rule) return { kind: 'status', value: String(rule.status) };
  if ('slow' in rule) return { kind: 'slow', value: `${rule.slow}×` };
  if ('pause' in rule) return { kind: 'pause', value: formatValue(rule.pause, 'ms') };
  if ('stream' in rule)
    return rule.stream === 'stall' ? { kind: 'stall' } : { kind: 'stream', value: rule.stream };
  return { kind: rule.connection };
}

function joined(periods: FaultPeriod[], shortestCalm: number): FaultPeriod[] {
  const kept: FaultPeriod[] = [];
  for (const [from, to] of periods) {
    const last = kept.at(-1);
    if (last && from - last[1] < shortestCalm) last[1] = to;
    else kept.push([from, to]);
  }
  return kept;
}
