// An experiment's tables on the page.

import { type Group, groupRows, incompleteShare, keyOf } from '../../lib/results/groups.ts';
import { METRICS, type Metric } from '../../lib/results/metrics.ts';
import { describePoint } from '../../lib/results/point.ts';
import type { Row, RowKey } from '../../lib/results/tables.ts';
import { watchedMetrics } from '../../lib/results/watched.ts';
import { scanTable } from '../../runner/folder/tables.ts';
import { CLOCKS, type Experiment } from '../specs/data/experiment.ts';
import { estimate } from '../specs/forms/estimate.ts';
import type { Wording } from '../specs/wording/wording.ts';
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
    ${metricTable(words, experiment, words.say('page.results'), groups.slice(0, MOST_ROWS), cell)}${rowsLeftOut(words, groups.length, 'summary.csv')}`;
}

export async function comparisonTable(
  words: Wording,
  dir: string,
  experiment: Experiment,
): Promise<Html | undefined> {
  const { record, arms } = experiment;
  const watched: string[] = watchedMetrics(record.scenario);
  // A wide sweep has too many rows to hold, so only those that the page shows are kept.
  const rows: Row<'comparison'>[] = [];
  const places = new Map<string, number>();
  await scanTable(dir, record, 'comparison', (row) => {
    if (!watched.includes(row.metric)) return;
    const key = keyOf(row);
    const place = places.get(key) ?? places.size;
    places.set(key, place);
    if (place < MOST_ROWS) rows.push(row);
  });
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
    ${metricTable(words, experiment, title, groupRows(rows), cell)}${rowsLeftOut(words, places.size, 'comparison.csv')}</details>`;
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
  experiment: Experiment,
  title: string,
  groups: G[],
  cell: (group: G, metric: Metric) => Content,
): Html {
  const { arms } = experiment;
  const { scenario } = experiment.record;
  const metrics = watchedMetrics(scenario);
  const head = [
    words.say('column.arm'),
    ...metrics.map((metric) => words.metric(metric)),
    words.say('incomplete'),
  ];
  const rows = groups.map((group) => {
    const runs = experiment.runsOf(group.point, { name: group.arm }, group.clock);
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
  return table(title, head, rows);
}

/** Says that a table stops at `MOST_ROWS`, and which file has the rest. */
function rowsLeftOut(words: Wording, all: number, file: string): Content {
  const note = words.say('page.some-rows', { shown: MOST_ROWS, all, file: words.verbatim(file) });
  return all > MOST_ROWS && html`<p class="note">${note}</p>`;
}
