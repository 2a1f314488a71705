// An experiment's tables on a page, in the words and colours of its figures.

import { verdictIn } from '../../engine/results/derived.ts';
import { groupRows } from '../../engine/results/groups.ts';
import type { Row, RowKey } from '../../engine/results/tables.ts';
import { comparedMetrics } from '../../engine/results/watched.ts';
import type { Block, Text } from '../answer/answer.ts';
import { CLOCKS, type Experiment } from '../figures/data/experiment.ts';
import { estimate } from '../figures/forms/estimate.ts';
import { type Judged, MOST_ROWS } from '../page/answer.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { differenceCell, mediansTable, type TableLabels, VERDICT_STYLES } from './tables.ts';

export function pageTables(voice: PageVoice, experiment: Experiment, judged: Judged): Block {
  const labels: TableLabels = {
    voice,
    keyTitles: [voice.say('column.arm')],
    keyCells: (group) => [rowHead(voice, experiment, group)],
    metric: (metric) => voice.words.metric(metric),
    share: (name) => voice.say(`column.${name}`),
    interval: (low, high) => voice.say('page.interval', { low, high }),
  };
  // Each arm's measured runs go next to its simulated ones.
  const groups = experiment.points
    .flatMap((point) =>
      experiment.arms.flatMap((arm) =>
        CLOCKS.map((clock) => ({ point, arm: arm.name, clock, rows: experiment.runsOf(point, arm, clock) })),
      ),
    )
    .filter(({ rows }) => rows.length > 0);
  const medians: Block = [
    { heading: voice.say('page.results') },
    { note: voice.say('page.results-note') },
    mediansTable(
      labels,
      groups,
      judged.metrics,
      ({ rows }, metric) => {
        const { median, low, high } = estimate(rows, metric) ?? {};
        return [median, low, high];
      },
      MOST_ROWS,
    ),
    rowsLeftOut(voice, groups.length, 'summary.csv'),
  ];

  const { comparison, compared } = judged;
  if (!comparison[0]) return medians;
  const metrics = comparedMetrics(
    judged.metrics,
    groups.flatMap(({ rows }) => rows),
  ).filter((metric) => comparison.some((row) => row.metric === metric));
  const cell = (row: Row<'comparison'> | undefined): Text => {
    if (!row) return '–';
    const verdict = verdictIn(row);
    return [
      differenceCell(labels, row),
      { text: voice.sayIfKnown('verdict', verdict), style: VERDICT_STYLES[verdict], isAside: true },
    ];
  };
  const rows = groupRows(comparison).map((group) => [
    rowHead(voice, experiment, group),
    ...metrics.map((metric) => cell(group.rows.find((row) => row.metric === metric))),
  ]);
  return [
    ...medians,
    { heading: voice.say('page.comparison', { arm: voice.arm(comparison[0].baseline) }) },
    { note: voice.say('page.comparison-note') },
    { head: [...labels.keyTitles, ...metrics.map(labels.metric)], rows },
    rowsLeftOut(voice, compared, 'comparison.csv'),
  ];
}

function rowHead(voice: PageVoice, experiment: Experiment, { arm: name, point, clock }: RowKey): Text {
  const arm = experiment.arms.find((each) => each.name === name);
  const n = experiment.runsOf(point, { name }, clock).length;
  return [
    { text: voice.words.arm(arm ?? { name }), swatch: arm?.colour },
    Object.keys(point).length > 0 && { text: voice.point(point), isAside: true },
    { text: voice.say('page.row', { clock: voice.words.say(`clock.${clock}`), n }), isAside: true },
  ];
}

/** Says that a table stops at `MOST_ROWS`, and which file has the rest. */
function rowsLeftOut(voice: PageVoice, all: number, file: string): Block[number] {
  return (
    all > MOST_ROWS && {
      note: voice.say('page.some-rows', { shown: MOST_ROWS, all, file: voice.verbatim(file) }),
    }
  );
}
