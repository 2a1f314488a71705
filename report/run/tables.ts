// An experiment's tables, for every medium. The CSV files have the rest.

import type { FindingTables } from '../../engine/judge/finding.ts';
import { type Compared, ComparedRuns, compareClasses } from '../../engine/judge/finding-differences.ts';
import { listTopics, weighedMetrics } from '../../engine/judge/finding-topics.ts';
import { verdictIn } from '../../engine/results/derived.ts';
import { groupBy, keyOf, mainClockOf } from '../../engine/results/groups.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { METRICS, type Metric } from '../../engine/results/metrics.ts';
import { type Point, pointsOf, spellValue } from '../../engine/results/point.ts';
import type { Row, RowKey } from '../../engine/results/tables.ts';
import { comparedMetrics, sharesToShow } from '../../engine/results/watched.ts';
import type { Block, Style, Text, TextTable } from '../answer/answer.ts';
import { COLUMNS, fitTable } from '../answer/fit-screen.ts';
import { estimate } from '../figures/forms/estimate.ts';
import { keyValue, metricHead } from '../wording/names.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { nameSweptKey } from '../wording/settings.ts';

export const MOST_ROWS = 120;
const MOST_BRIEF_ROWS = 12;

export const VERDICT_STYLES: Record<string, Style> = {
  better: 'fine',
  reproduced: 'fine',
  'needs-other-parameters': 'caution',
  worse: 'failing',
  'not-reproduced': 'failing',
  'no-difference-detected': 'quiet',
  'too-few-runs': 'quiet',
  'no-gain': 'quiet',
};

export interface Tabled extends FindingTables {
  record: ExperimentRecord;
  /** The colour of each arm in the figures, where there are any. */
  arms?: { name: string; colour: string }[];
}

type Subject = RowKey & { class?: string };
type Runs = [Row<'runs'> & Subject, ...Row<'runs'>[]];

/** The medians that fit one screen. Of a long sweep, the `cited` points come first. */
export function briefTable(voice: PageVoice, results: Tabled, metrics: Metric[], cited: Point[]): Block {
  const groups = withoutRepeats(results, groupsOf(results));
  const points = pointsOf([...cited.map((point) => ({ point })), ...results.runs]);
  const rowsAt = (wanted: Point[]): Runs[] =>
    groups.filter(([row]) =>
      wanted.some((point) =>
        Object.keys(point).every((path) => isIdle(results, path, row) || point[path] === row.point[path]),
      ),
    );
  let kept = 1;
  while (kept < points.length && rowsAt(points.slice(0, kept + 1)).length <= MOST_BRIEF_ROWS) kept++;
  const shown = rowsAt(points.slice(0, kept)).slice(0, 2 * MOST_BRIEF_ROWS);
  const more = groups.length - shown.length;
  return [
    { note: voice.say('page.results-brief', { runs: countRuns(voice, groups) }) },
    mediansTable(voice, results, shown, metrics, false),
    more > 0 && { note: voice.say('page.rows-more', { n: more, flag: '--verbose' }) },
  ];
}

/** As many of the first `metrics` as one screen has room for, and at least two. */
export function metricsThatFit(voice: PageVoice, results: Tabled, metrics: Metric[]): Metric[] {
  const groups = groupsOf(results).slice(0, MOST_ROWS);
  const fitting = metrics.filter((metric) => metric !== 'error_rate');
  while (
    fitting.length > 2 &&
    fitTable(mediansTable(voice, results, groups, fitting, false), COLUMNS).length > 1
  )
    fitting.pop();
  return fitting;
}

/** The medians with their intervals, and the differences from the baseline. */
export function fullTables(voice: PageVoice, results: Tabled, metrics: Metric[]): Block[] {
  const all = groupsOf(results);
  const groups = withoutRepeats(results, all);
  const medians: Block = [
    { heading: voice.say('page.results') },
    { note: voice.say('page.results-note', { runs: countRuns(voice, groups) }) },
    mediansTable(voice, results, groups.slice(0, MOST_ROWS), metrics, true),
    rowsLeftOut(voice, groups.length, results.classes.length > 0 ? 'classes.csv' : 'summary.csv'),
  ];
  return [
    medians,
    differences(
      voice,
      results,
      all,
      comparedMetrics(metrics, results.runs).filter((metric) => metric !== 'completed'),
    ),
  ];
}

/** The runs of each row: by sweep point, arm and class, with measured runs next to their simulated ones. */
function groupsOf({ runs, classes }: Tabled): Runs[] {
  const rows: (Row<'runs'> & Subject)[] = classes.length > 0 ? classes : runs;
  return groupBy(rows, (row) => [row.point, row.arm, row.class]).flatMap(
    (each) => groupBy(each, ({ clock }) => clock) as Runs[],
  );
}

/** A swept key of one arm changes nothing in the simulated runs of another. */
function isIdle({ record }: Tabled, path: string, { arm, clock }: Subject): boolean {
  const isOfArm = (name: string): boolean => path.startsWith(`arms.${name}.`);
  return clock === 'virtual' && !isOfArm(arm) && Object.keys(record.scenario.arms).some(isOfArm);
}

function withoutRepeats(results: Tabled, groups: Runs[]): Runs[] {
  return groupBy(groups, ([row]) => [
    [row.arm, row.class, row.clock],
    Object.entries(row.point).filter(([path]) => !isIdle(results, path, row)),
  ]).map(([first]) => first as Runs);
}

function countRuns(voice: PageVoice, groups: Runs[]): string {
  return voice.list(
    groupBy(groups, ([{ clock }]) => clock).map(([runs]) =>
      voice.say(`page.runs-${(runs as Runs)[0].clock}`, { n: (runs as Runs).length }),
    ),
  );
}

function mediansTable(
  voice: PageVoice,
  results: Tabled,
  groups: Runs[],
  shown: Metric[],
  hasIntervals: boolean,
): TextTable {
  // The shares give the error rate for all the runs together, as the finding does.
  const metrics = shown.filter((metric) => metric !== 'error_rate');
  const shares = sharesToShow(results.runs);
  const keys = keyColumns(
    voice,
    results,
    groups.some(([{ clock }]) => clock !== groups[0]?.[0].clock),
    true,
  );
  const cell = (runs: Runs, metric: Metric): Text => {
    const { median, low, high } = estimate(runs, metric) ?? {};
    return withInterval(voice, hasIntervals ? [median, low, high] : [median], (value) =>
      voice.value(value, METRICS[metric].unit),
    );
  };
  return {
    head: [
      ...keys.map(({ title }) => title),
      ...shares.map(([name]) => voice.say(`column.${name}`)),
      ...metrics.map((metric) => metricHead(voice.words, metric)),
    ],
    rows: groups.map((runs) => [
      ...keys.map((key) => key.cell(runs[0])),
      ...shares.map(([, share]) => (runs.some(({ jobs }) => jobs) ? voice.share(share(runs)) : '–')),
      ...metrics.map((metric) => cell(runs, metric)),
    ]),
    keys: keys.length,
  };
}

function differences(voice: PageVoice, results: Tabled, groups: Runs[], shown: Metric[]): Block {
  const mainClock = mainClockOf(results.runs);
  const baseline = results.comparison[0]?.baseline;
  if (baseline === undefined) return [];
  const classes = results.classes.filter(({ clock }) => clock === mainClock);
  const family = weighedMetrics(listTopics(results.record.scenario, results.expectations));
  const compared: Compared[] =
    classes.length > 0 ? compareClasses(classes, baseline, family) : results.comparison;
  const rows = new Map(compared.map((row) => [keyOf(row) + [row.metric, row.class], row]));
  const metrics = shown.filter((metric) => compared.some((row) => row.metric === metric));
  const subjects = groups
    .map(([first]) => first)
    .filter(({ arm, clock }) => arm !== baseline && clock === mainClock);
  const keys = keyColumns(voice, results, false, false);
  const sides = new ComparedRuns(results);
  const cell = (subject: Subject, metric: Metric): Text => {
    const row = rows.get(keyOf(subject) + [metric, subject.class]);
    if (!row) return '–';
    const verdict = row.verdict === 'better' && sides.doesLess(row) ? 'no-gain' : verdictIn(row);
    return [
      withInterval(voice, [row.difference, row.ci_low, row.ci_high], (value) =>
        voice.difference(value, METRICS[metric].unit),
      ),
      { text: voice.sayIfKnown('verdict', verdict), style: VERDICT_STYLES[verdict], isAside: true },
    ];
  };
  return [
    { heading: voice.say('page.comparison', { arm: voice.arm(baseline) }) },
    { note: voice.say('page.comparison-note') },
    {
      head: [...keys.map(({ title }) => title), ...metrics.map((metric) => metricHead(voice.words, metric))],
      rows: subjects
        .slice(0, MOST_ROWS)
        .map((subject) => [
          ...keys.map((key) => key.cell(subject)),
          ...metrics.map((metric) => cell(subject, metric)),
        ]),
      keys: keys.length,
    },
    rowsLeftOut(voice, subjects.length, 'comparison.csv'),
  ];
}

/** The columns that say which runs a row is about. */
function keyColumns(
  voice: PageVoice,
  results: Tabled,
  hasClock: boolean,
  hidesIdle: boolean,
): { title: string; cell(subject: Subject): Text }[] {
  const { words } = voice;
  const { record, classes, arms } = results;
  const { sweep } = record.scenario;
  const column = (title: string, cell: (subject: Subject) => Text) => ({ title, cell });
  return [
    column(voice.say('column.arm'), ({ arm }) => ({
      text: voice.label('arms', arm),
      swatch: arms?.find(({ name }) => name === arm)?.colour,
    })),
    ...Object.keys(sweep).map((path) =>
      column(nameSweptKey(words, path, sweep), (row) =>
        hidesIdle && isIdle(results, path, row)
          ? '–'
          : keyValue(words, path, spellValue(path, row.point[path] ?? '', sweep)),
      ),
    ),
    classes.length > 0 &&
      column(voice.say('column.class'), (row) => voice.label('workload.classes', row.class ?? '')),
    hasClock && column(voice.say('column.clock'), ({ clock }) => words.say(`clock.${clock}`)),
  ].filter((each) => each !== false);
}

function withInterval(
  voice: PageVoice,
  [value, low, high]: (number | undefined)[],
  show: (value: number) => string,
): Text {
  if (value === undefined) return '–';
  if (low === undefined || high === undefined || show(low) === show(high)) return show(value);
  const text = voice.say('page.interval', { low: show(low), high: show(high) });
  return [show(value), { text, style: 'quiet', isAside: true }];
}

/** Says that a table stops at `MOST_ROWS`, and which file has the rest. */
function rowsLeftOut(voice: PageVoice, all: number, file: string): Block[number] {
  return (
    all > MOST_ROWS && {
      note: voice.say('page.some-rows', { shown: MOST_ROWS, all, file: voice.verbatim(file) }),
    }
  );
}
