import { formatNumber, formatShare, formatValue } from '../../engine/results/format.ts';
import { type Block, type CommandAnswer, styled, type Text } from '../../report/answer/answer.ts';
import type { CheckedMetric, IntervalEstimate } from './check.ts';
import type { Fit } from './fit.ts';

export function fitAnswer({
  summary,
  providers,
  metTarget,
  verdict,
  warnings,
  scenario,
  plots,
}: Fit): CommandAnswer {
  const checks = providers.map(({ name, check }): Block => {
    if (!check) return [];
    const halves = `fitted on ${formatNumber(check.fittedOn)} requests, against the other ${formatNumber(check.heldOut)}`;
    return [
      { heading: [styled('strong', name ?? 'Check'), `: ${halves}, with 95% intervals`] },
      { head: ['', 'observed', 'simulated', 'off by', ''], rows: check.comparisons.map(rowOf) },
    ];
  });
  const closing = [
    styled(metTarget && warnings.length === 0 ? 'fine' : 'caution', `${verdict}.`),
    plots.length > 0 && `Plot: ${plots.join(', ')}`,
    `Wrote ${scenario}, fitted on the whole log. Run it as it is: tidegauge run ${scenario}`,
  ];
  return { blocks: [[summary], ...checks, closing], warnings };
}

function rowOf({ metric, observed, simulated, error, verdict }: CheckedMetric): Text[] {
  const spell = (value: number | undefined): string =>
    value === undefined ? '?' : metric === 'error_rate' ? formatShare(value) : formatValue(value, 'ms');
  const cell = ({ value, low, high }: IntervalEstimate): string =>
    `${spell(value)} [${spell(low)}, ${spell(high)}]`;
  const offBy = error === undefined ? '' : `${error < 0 ? '' : '+'}${(error * 100).toFixed(1)}%`;
  const name = metric.replace(/_ms$/, '').replaceAll('_', ' ');
  return [
    name,
    cell(observed),
    cell(simulated),
    offBy,
    verdict === 'miss' ? styled('failing', 'MISS') : verdict,
  ];
}
