import { LIKE, vendor } from '../../mock-provider/like.ts';
import type { Figure } from '../results/figure.ts';
import { USUAL_METRICS } from '../results/watched.ts';
import type { Scenario } from './schema.ts';

export function hasEnvelope({ arms }: Pick<Scenario, 'arms'>): boolean {
  return Object.values(arms).some(({ envelope, envelopes }) => envelope ?? envelopes);
}

function hasQueue({ provider, providers = {}, arms }: Scenario): boolean {
  const blocks = [provider, ...Object.values(providers), ...Object.values(arms).map((arm) => arm.provider)];
  const queueing: unknown[] = vendor.options.filter((like) => LIKE[like].queues);
  return blocks.some((block) => block?.queue ?? queueing.includes(block?.like));
}

/** The figures of a scenario that names none. */
export function usualFigures(scenario: Scenario): Figure[] {
  const mayMistakeCuts = Object.values(scenario.arms).some(
    ({ client, acceptDone }) => client !== 'builtin' || acceptDone,
  );
  const metrics: Figure['metrics'] = mayMistakeCuts ? ['false_completions', ...USUAL_METRICS] : USUAL_METRICS;
  const figures: (Figure | false)[] = [
    { name: 'runs', form: 'runs', metrics },
    scenario.workload.classes !== undefined && {
      name: 'classes',
      form: 'outcomes',
      byClass: true,
    },
    { name: 'latency', form: 'latency' },
    { name: 'cost', form: 'cost' },
    Object.values(scenario.sweep).some((values) => values.length > 1) && {
      name: 'sweep',
      form: 'sweep',
      // Those that have a bound come first, since the sweep draws it.
      metrics: [...new Set([...scenario.expect.map(({ metric }) => metric), ...metrics])].slice(0, 4),
    },
    scenario.providers !== undefined && { name: 'providers', form: 'providers' },
    Object.values(scenario.arms).some(({ route, hedge }) => route ?? hedge) && {
      name: 'attempts',
      form: 'attempts',
    },
    hasQueue(scenario) && { name: 'queue', form: 'queue' },
    hasEnvelope(scenario) && { name: 'backlog', form: 'backlog' },
  ];
  return figures.filter((figure) => figure !== false);
}
