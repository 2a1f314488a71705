// An experiment's tables on the page.

import { type Group, groupRows, incompleteShare, keyOf } from '../../lib/results/groups.ts';
import { METRICS, type Metric } from '../../lib/results/metrics.ts';
import { describePoint } from '../../lib/results/point.ts';
import type { Row, RowKey } from '../../lib/results/tables.ts';
import { watchedMetrics } from '../../lib/results/watched.ts';
import { readTable } from '../../runner/folder/tables.ts';
import { CLOCKS, type Experiment } from '../folder/experiment.ts';
import { estimate } from '../forms/estimate.ts';
import type { Wording } from '../wording/wording.ts';
import { type Content, type Html, html, table } from './html.ts';

const MOST_ROWS = 120;

export function resultsTable(words: Wording, experiment: Experiment): Html {
  const cell = ({ rows }: Group<Row<'runs'>>, metric: Metric): Content => {
    const summary = estimate(rows, metric);
    const { unit } = METRICS[metric];
    return summary
      ? [words.value(summary.median, unit), interval(words, metric, summary.low, summary.high)]
      : '–';
  };
  // Each arm's measured runs go next to its simulated ones.
  const groups = experiment.points
    .flatMap((point) =>
      experiment.arms.flatMap((arm) =>
        CLOCKS.map((clock) => ({ point, arm: arm.name, clock, rows: experiment.runsOf(point, arm, clock) })),
      ),
    )
    .filter(({ rows }) => rows.length > 0);
  return html`<h3>${words.say('page.results')}</h3><p class="note">${words.say('page.results-note')}</p>
    ${metricTable(words, experiment, words.say('page.results'), groups, cell)}`;
}

export async function comparisonTable(words: Wording, experiment: Experiment): Promise<Html | undefined> {
  const { dir, record, arms } = experiment;
  const watched: string[] = watchedMetrics(record.scenario);
  const rows = (await readTable(dir, record, 'comparison')).filter(({ metric }) => watched.includes(metric));
  if (rows.length === 0) return undefined;
  const cell = (group: Group<Row<'comparison'>>, metric: Metric): Content => {
    const row = group.rows.find((each) => each.metric === metric);
    if (!row) return '–';
    const difference = words.verbatim(
      (row.difference > 0 ? '+' : '') + words.value(row.difference, METRICS[metric].unit),
    );
    const verdict = html`<small class="${row.verdict}">${words.sayIfKnown('verdict', row.verdict)}</small>`;
    return [difference, interval(words, metric, row.ci_low, row.ci_high), verdict];
  };
  const title = words.say('page.comparison', { arm: words.quoted(arms[0]?.name ?? '') });
  return html`<details><summary>${title}</summary><p class="note">${words.say('page.comparison-note')}</p>
    ${metricTable(words, experiment, title, groupRows(rows), cell)}</details>`;
}

function interval(
  words: Wording,
  metric: Metric,
  low: number | undefined,
  high: number | undefined,
): Content {
  if (low === undefined || high === undefined || low === high) return undefined;
  return html` <small>${words.range(low, high, METRICS[metric].unit)}</small>`;
}

/** A row for each sweep point, arm and clock, and a column for each metric that the experiment watches. */
function metricTable<G extends RowKey>(
  words: Wording,
  { record: { scenario }, arms, groups: allRuns }: Experiment,
  title: string,
  groups: G[],
  cell: (group: G, metric: Metric) => Content,
): Html {
  const metrics = watchedMetrics(scenario);
  const runsByKey = new Map(allRuns.map((group) => [keyOf(group), group.rows]));
  const head = [
    words.say('column.arm'),
    ...metrics.map((metric) => words.metric(metric)),
    words.say('incomplete'),
  ];
  const rows = groups.slice(0, MOST_ROWS).map((group) => {
    const runs = runsByKey.get(keyOf(group)) ?? [];
    const colour = arms.find(({ name }) => name === group.arm)?.colour;
    const point = describePoint(group.point, scenario.sweep);
    return [
      html`<i class="swatch" style="background:${colour}"></i>${words.verbatim(group.arm)}
        ${point && html`<small>${words.verbatim(point)}</small>`}
        <small>${words.say('page.row', { clock: words.say(`clock.${group.clock}`), n: runs.length })}</small>`,
      ...metrics.map((metric) => cell(group, metric)),
      words.share(incompleteShare(runs)),
    ];
  });
  const isCut = groups.length > MOST_ROWS;
  return html`${table(title, head, rows)}
    ${isCut && html`<p class="note">${words.say('page.some-rows', { shown: MOST_ROWS, all: groups.length })}</p>`}`;
}
