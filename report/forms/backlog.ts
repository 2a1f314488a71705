// Where the accepted work is over time: every job is in exactly one band.

import { InputError } from '../../lib/input/errors.ts';
import { isAt, type Point } from '../../lib/results/point.ts';
import { type Row, scanTable, tableFile } from '../../lib/results/tables.ts';
import { axis, unlabelled, untitled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { beside, hoverColumns, inRowsOf, type Layer, panel, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, columnsFor, plotWidth } from '../chart/size.ts';
import type { Arm } from '../folder/arms.ts';
import type { Wording } from '../wording/wording.ts';
import { findingOf, nameRuns, timeAxis } from './one-run.ts';
import type { Subject } from './subject.ts';

/** From the bottom up. Neighbours differ in lightness, and the worse an end, the darker it is. */
const STATE_COLOURS = {
  completed: '#a9d6b9',
  degraded: '#3f8f6b',
  running: '#dbe8f8',
  inbox: '#c9b896',
  retrying: '#f2b134',
  queued: '#4a86cf',
  deferred: '#c3a9e0',
  unseen: '#6e7681',
  failed: '#a4161f',
  lost: '#1b1f24',
};
type State = keyof typeof STATE_COLOURS;
const STATES = Object.keys(STATE_COLOURS) as State[];
const WAITING = ['retrying', 'queued', 'deferred'];
const COLUMN_GAP = 30;

type Census = { time: number; counts: Partial<Record<string, number>> };
interface History {
  arm: Arm;
  run: number;
  /** By class, or under `undefined` for all work together. */
  censuses: Map<string | undefined, Census[]>;
}

export async function backlog(subject: Subject): Promise<Chart> {
  const { experiment, figure, words } = subject;
  const point = experiment.pointAt(figure.at);
  const histories = await readHistories(subject, point);
  const classNames = [...new Set(histories.flatMap(({ censuses }) => [...censuses.keys()]))];
  const all = histories.flatMap(({ censuses }) => [...censuses.values()].flat());
  const states = STATES.filter((state) => all.some(({ counts }) => counts[state]));
  const columns = columnsFor(histories.length);
  const x = timeAxis(
    words,
    plotWidth(AXIS_GUTTER, columns, COLUMN_GAP),
    all.map(({ time }) => time),
    'run',
  );
  const grid = inRowsOf(columns, histories).flatMap((row) => classNames.map((name) => ({ row, name })));

  const rows = grid.map(({ row, name }, index) => {
    const totals = histories
      .flatMap(({ censuses }) => censuses.get(name) ?? [])
      .map(({ counts }) => sum(counts, STATES));
    const y = axis(words, {
      length: grid.length > 1 ? 160 : 300,
      values: totals,
      unit: 'count',
      title: words.say('metric.jobs'),
      upright: true,
    });
    const panels = row.map(({ arm, censuses }, column) =>
      panel(words, {
        x: index === grid.length - 1 ? x : untitled(x),
        y: column === 0 ? y : unlabelled(y),
        heading: words.list([arm.name, ...(name ? [name] : [])].map((each) => words.verbatim(each))),
        layers: bands(words, censuses.get(name) ?? [], states, x.end),
      }),
    );
    return beside(panels, COLUMN_GAP);
  });

  const metricsOf = ({ arm, run }: History): Partial<Row<'runs'>> =>
    experiment.runsOf(point, arm).find((row) => row.run === run) ?? {};
  const clause = (history: History): string => {
    const metrics = metricsOf(history);
    const others = (['lost', 'failed', 'pending', 'degraded'] as const).flatMap((end) =>
      metrics[end] ? words.say(`finding.${end}`, { n: metrics[end] }) : [],
    );
    const values = {
      arm: words.quoted(history.arm.name),
      completed: metrics.completed ?? 0,
      jobs: metrics.jobs ?? 0,
    };
    return words.list([words.say('finding.backlog', values), ...others]);
  };
  // A lost job weighs more than one that failed where somebody can see it.
  const harm = (history: History): number => {
    const { jobs = 0, completed = 0, lost = 0 } = metricsOf(history);
    return (jobs - completed + lost * jobs) / (jobs || 1);
  };
  const { title, facts } = findingOf(subject, point, histories, clause, harm);
  return {
    title,
    caption: [...nameRuns(subject, histories), words.say('caption.backlog')],
    description: [words.say('describe.backlog'), facts],
    key: states.map((state) => ({
      label: words.say(`state.${state}`),
      shape: SHAPES.bar,
      colour: STATE_COLOURS[state],
    })),
    gutter: AXIS_GUTTER,
    rows,
  };
}

async function readHistories({ experiment, figure, arms }: Subject, point: Point): Promise<History[]> {
  const { dir, record, mainClock } = experiment;
  const histories = new Map<string, History>(
    arms.map((arm) => [arm.name, { arm, run: 0, censuses: new Map() }]),
  );
  await scanTable(dir, record, 'pending', (row) => {
    const history = histories.get(row.arm);
    if (!history || row.clock !== mainClock || !isAt(row.point, point)) return;
    history.run = row.run;
    const name = figure.byClass ? row.class : undefined;
    const censuses = history.censuses.get(name) ?? [];
    history.censuses.set(name, censuses);
    if (censuses.at(-1)?.time !== row.time_ms) censuses.push({ time: row.time_ms, counts: {} });
    const { counts } = censuses.at(-1) as Census;
    const state = WAITING.includes(row.state) && row.location === undefined ? 'unseen' : row.state;
    counts[state] = (counts[state] ?? 0) + row.items;
  });
  const found = [...histories.values()].filter(({ run }) => run > 0);
  if (found.length === 0)
    throw new InputError(`${tableFile(dir, record.name, 'pending')} is damaged: it has no rows.`);
  return found;
}

function sum(counts: Census['counts'], states: State[]): number {
  return states.reduce((total, state) => total + (counts[state] ?? 0), 0);
}

/** The last census holds until `end`, so that arms that finish early can be compared with the rest. */
function bands(words: Wording, censuses: Census[], states: State[], end: number): Layer[] {
  const changes = censuses.filter(
    ({ counts }, index) => JSON.stringify(counts) !== JSON.stringify(censuses[index - 1]?.counts),
  );
  const held = [...changes, { time: end, counts: changes.at(-1)?.counts ?? {} }];
  // Each band is drawn from zero and covered by those below it, which leaves no seams.
  const areas = states.flatMap((state, index): Layer[] => {
    if (!changes.some(({ counts }) => counts[state])) return [];
    const tops = held.map(({ time, counts }) => ({ x: time, y: sum(counts, states.slice(0, index + 1)) }));
    const corners = tops.filter(({ x, y }, at) => x === end || y !== tops[at - 1]?.y);
    return [
      { mark: { type: 'area', interpolate: 'step-after', color: STATE_COLOURS[state] }, data: corners },
    ];
  });
  const tips = changes.map(({ time, counts }, index) => ({
    x: time,
    x2: held[index + 1]?.time,
    tooltip: tooltip(
      words.time(time),
      ...states.flatMap((state) => (counts[state] ? words.labelled(`state.${state}`, counts[state]) : [])),
    ),
  }));
  return [...areas.reverse(), hoverColumns(tips)];
}
