// An experiment's tables on the page.

import { verdictIn } from '../../engine/results/derived.ts';
import { groupRows } from '../../engine/results/groups.ts';
import { METRICS, type Metric } from '../../engine/results/metrics.ts';
import type { Row, RowKey } from '../../engine/results/tables.ts';
import { comparedMetrics, sharesToShow } from '../../engine/results/watched.ts';
import { CLOCKS, type Experiment } from '../figures/data/experiment.ts';
import { estimate } from '../figures/forms/estimate.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { type Judged, MOST_ROWS } from './answer.ts';
import { type Content, html, prose, table } from './html.ts';

export function resultsTable(voice: PageVoice, experiment: Experiment, judged: Judged): Content {
  const { words } = voice;
  // The shares give this one for all the runs together, as the finding does.
  const metrics = judged.metrics.filter((metric) => metric !== 'error_rate');
  const shares = sharesToShow(allRuns(experiment));
  const median = (rows: Row<'runs'>[], metric: Metric): Content => {
    const { median, low, high } = estimate(rows, metric) ?? {};
    return withInterval(voice, [median, low, high], (value) => voice.value(value, METRICS[metric].unit));
  };
  // Each arm's measured runs go next to its simulated ones.
  const groups = experiment.points
    .flatMap((point) =>
      experiment.arms.flatMap((arm) =>
        CLOCKS.map((clock) => ({ point, arm: arm.name, clock, rows: experiment.runsOf(point, arm, clock) })),
      ),
    )
    .filter(({ rows }) => rows.length > 0);
  const head = [
    voice.say('column.arm'),
    ...metrics.map((metric) => words.metric(metric)),
    ...shares.map(([name]) => voice.say(`column.${name}`)),
  ];
  const rows = groups
    .slice(0, MOST_ROWS)
    .map((group) => [
      rowHead(voice, experiment, group),
      ...metrics.map((metric) => median(group.rows, metric)),
      ...shares.map(([, shareOf]) => voice.share(shareOf(group.rows))),
    ]);
  const title = voice.say('page.results');
  return html`<h4>${title}</h4><p class="note">${voice.say('page.results-note')}</p>
    ${table(title, head, rows)}${rowsLeftOut(voice, groups.length, 'summary.csv')}`;
}

export function differencesTable(voice: PageVoice, experiment: Experiment, judged: Judged): Content {
  const { comparison, compared } = judged;
  const [first] = comparison;
  if (!first) return undefined;
  const metrics = comparedMetrics(judged.metrics, allRuns(experiment)).filter((metric) =>
    comparison.some((row) => row.metric === metric),
  );
  const difference = (rows: Row<'comparison'>[], metric: Metric): Content => {
    const row = rows.find((each) => each.metric === metric);
    const show = (value: number): string => voice.difference(value, METRICS[metric].unit);
    return [
      withInterval(voice, [row?.difference, row?.ci_low, row?.ci_high], show),
      row && html`<small class="${verdictIn(row)}">${voice.sayIfKnown('verdict', verdictIn(row))}</small>`,
    ];
  };
  const head = [voice.say('column.arm'), ...metrics.map((metric) => voice.words.metric(metric))];
  const rows = groupRows(comparison).map((group) => [
    rowHead(voice, experiment, group),
    ...metrics.map((metric) => difference(group.rows, metric)),
  ]);
  const title = voice.say('page.comparison', { arm: voice.arm(first.baseline) });
  return html`<h4>${prose(title)}</h4><p class="note">${voice.say('page.comparison-note')}</p>
    ${table(title, head, rows)}${rowsLeftOut(voice, compared, 'comparison.csv')}`;
}

function allRuns({ groups }: Experiment): Row<'runs'>[] {
  return groups.flatMap(({ rows }) => rows);
}

function withInterval(
  voice: PageVoice,
  [value, low, high]: (number | undefined)[],
  show: (value: number) => string,
): Content {
  if (value === undefined) return '–';
  const hasWidth = low !== undefined && high !== undefined && show(low) !== show(high);
  const interval = hasWidth && voice.say('page.interval', { low: show(low), high: show(high) });
  return [prose(show(value)), interval && html` <small>${prose(interval)}</small>`];
}

function rowHead(voice: PageVoice, experiment: Experiment, { arm: name, point, clock }: RowKey): Content {
  const arm = experiment.arms.find((each) => each.name === name);
  const n = experiment.runsOf(point, { name }, clock).length;
  return html`<i class="swatch" style="background:${arm?.colour}"></i>${prose(voice.words.arm(arm ?? { name }))}
    ${Object.keys(point).length > 0 && html`<small>${prose(voice.point(point))}</small>`}
    <small>${voice.say('page.row', { clock: voice.words.say(`clock.${clock}`), n })}</small>`;
}

/** Says that a table stops at `MOST_ROWS`, and which file has the rest. */
function rowsLeftOut(voice: PageVoice, all: number, file: string): Content {
  const note = voice.say('page.some-rows', { shown: MOST_ROWS, all, file: voice.verbatim(file) });
  return all > MOST_ROWS && html`<p class="note">${note}</p>`;
}
