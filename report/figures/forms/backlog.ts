// Where the accepted work is over time: every job is in exactly one band.

import { isAt, type Point } from '../../../engine/results/point.ts';
import type { Row } from '../../../engine/results/tables.ts';
import { InputError } from '../../../lib/input/errors.ts';
import { axis, untitled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { inRowsOf, onOneScale } from '../chart/panel.ts';
import { columnsFor } from '../chart/size.ts';
import type { StyledArm } from '../data/arms.ts';
import { bands, type Census, STATES, stateEntry, sum } from './bands.ts';
import type { FormInput } from './form-input.ts';
import { findingOf, nameRuns, runTimeAxis } from './one-run.ts';

const WAITING = ['retrying', 'queued', 'deferred'];
const COLUMN_GAP = 30;

interface ArmBacklog {
  arm: StyledArm;
  run: number;
  /** By class, or under `undefined` for all work together. */
  censuses: Map<string | undefined, Census[]>;
}

export async function backlog(input: FormInput): Promise<Chart> {
  const { experiment, figure, words } = input;
  const point = experiment.pointAt(figure.at);
  const backlogs = await readBacklogs(input, point);
  const classNames = [...new Set(backlogs.flatMap(({ censuses }) => [...censuses.keys()]))];
  const all = backlogs.flatMap(({ censuses }) => [...censuses.values()].flat());
  const states = STATES.filter((state) => all.some(({ counts }) => counts[state]));
  const columns = columnsFor(backlogs.length);
  const x = runTimeAxis(
    words,
    all.map(({ time }) => time),
    columns,
    COLUMN_GAP,
  );
  const grid = inRowsOf(columns, backlogs).flatMap((row) => classNames.map((name) => ({ row, name })));

  const rows = grid.map(({ row, name }, index) => {
    const totals = backlogs
      .flatMap(({ censuses }) => censuses.get(name) ?? [])
      .map(({ counts }) => sum(counts, STATES));
    const y = axis(words, {
      length: grid.length > 1 ? 160 : 300,
      values: totals,
      unit: 'count',
      title: name ? words.arm(experiment.classNamed(name)) : words.say('metric.jobs'),
      upright: true,
    });
    const panels = row.map(({ arm, censuses }) => ({
      x: index === grid.length - 1 ? x : untitled(x),
      heading: words.arm(arm),
      layers: bands(words, censuses.get(name) ?? [], states, x, y),
    }));
    return onOneScale(words, y, COLUMN_GAP, panels);
  });

  const metricsOf = ({ arm, run }: ArmBacklog): Partial<Row<'runs'>> =>
    experiment.runsOf(point, arm).find((row) => row.run === run) ?? {};
  const clause = (ofArm: ArmBacklog): string => {
    const metrics = metricsOf(ofArm);
    const others = (['lost', 'failed', 'pending', 'degraded'] as const).flatMap((end) =>
      metrics[end] ? words.say(`finding.${end}`, { n: metrics[end] }) : [],
    );
    const values = {
      arm: words.quotedArm(ofArm.arm),
      completed: metrics.completed ?? 0,
      jobs: metrics.jobs ?? 0,
    };
    return words.list([words.say('finding.backlog', values), ...others]);
  };
  // A lost job weighs more than one that failed where somebody can see it.
  const harm = (ofArm: ArmBacklog): number => {
    const { jobs = 0, completed = 0, lost = 0 } = metricsOf(ofArm);
    return (jobs - completed + lost * jobs) / (jobs || 1);
  };
  return {
    ...findingOf(input, point, backlogs, clause, harm),
    caption: nameRuns(input, point, backlogs),
    notes: [words.say('caption.backlog')],
    key: states.map((state) => stateEntry(words, state)),
    rows,
  };
}

async function readBacklogs({ experiment, figure, arms }: FormInput, point: Point): Promise<ArmBacklog[]> {
  const { recorded, mainClock } = experiment;
  const backlogs = new Map<string, ArmBacklog>(
    arms.map((arm) => [arm.name, { arm, run: 0, censuses: new Map() }]),
  );
  await recorded.scan('pending', (row) => {
    const ofArm = backlogs.get(row.arm);
    if (!ofArm || row.clock !== mainClock || !isAt(row.point, point)) return;
    ofArm.run = row.run;
    const name = figure.byClass ? row.class : undefined;
    const censuses = ofArm.censuses.get(name) ?? [];
    ofArm.censuses.set(name, censuses);
    if (censuses.at(-1)?.time !== row.time_ms) censuses.push({ time: row.time_ms, counts: {} });
    const { counts } = censuses.at(-1) as Census;
    const state = WAITING.includes(row.state) && row.location === undefined ? 'unseen' : row.state;
    counts[state] = (counts[state] ?? 0) + row.items;
  });
  const found = [...backlogs.values()].filter(({ run }) => run > 0);
  if (found.length === 0) throw new InputError(`${recorded.nameOf('pending')} is damaged: it has no rows.`);
  return found;
}
