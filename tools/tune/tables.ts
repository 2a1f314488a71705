// The two tables of a search's answer: the settings, and the figures that they give.

import { formatValue } from '../../engine/results/format.ts';
import type { Unit } from '../../engine/results/metrics.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { SweptValue } from '../../engine/results/point.ts';
import { type Block, styled, type Text, type TextTable } from '../../report/answer/answer.ts';
import { readable } from '../../report/wording/names.ts';
import type { Estimate } from '../search/estimate.ts';
import { describeBound, nameConstraint } from '../search/names.ts';
import { parseAmount } from './axis.ts';
import { nameObjective, nameSettings, showInterval, showSetting } from './names.ts';
import { isMetric } from './objective.ts';
import type { ConstraintResult, FreshResult, TuneResult } from './result.ts';

/** How much a medium has room for. A screen gets the tightest constraints, and no intervals but the objective's. */
export type Room = 'screen' | 'page';
const MOST_CONSTRAINTS: Record<Room, number> = { screen: 6, page: 60 };

const STANDINGS: Record<TuneResult['status'], string> = {
  confirmed: 'best',
  narrow: 'best',
  missed: 'nearest',
  unconfirmed: 'best so far',
};

export function settingsTable({ best, own, leeway, status }: TuneResult): TextTable {
  const names = nameSettings(Object.keys(best));
  const holds = new Map(leeway.map(({ path, holds: values }) => [path, [...new Set(values)]]));
  const rows = Object.entries(best).map(([path, value]) => [
    names.get(path),
    styled('strong', showSetting(path, value)),
    spell(own?.settings[path]),
    describeLeeway(holds.get(path) ?? []),
  ]);
  return withColumns(
    [
      'setting',
      STANDINGS[status],
      own && !own.isBest && 'in the file',
      leeway.length > 0 && 'passes, roughly',
    ],
    rows,
  );
}

function describeLeeway(values: SweptValue[]): string {
  if (values.length === 1) return 'none found';
  return values.map(spell).join(values.length === 2 && values.every(parseAmount) ? ' to ' : ', ');
}

function spell(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : readable(String(value ?? 'not set'));
}

export function figuresBlock({ objective, own, status, figures, binds }: TuneResult, room: Room): Block {
  if (!figures) return [];
  const theirs = own?.isBest ? undefined : own?.figures;
  // The scenario does not state an implied constraint, so a screen has it only where it matters.
  const matters = (each: ConstraintResult): boolean =>
    !each.met || (binds !== undefined && nameConstraint(each) === nameConstraint(binds));
  const all = figures.constraints.filter((each) => room === 'page' || !each.implied || matters(each));
  const most = MOST_CONSTRAINTS[room];
  const shown = all.length > most ? all.toSorted((a, b) => a.margin - b.margin).slice(0, most) : all;
  const key = (each: ConstraintResult): string => nameConstraint(each) + describeBound(each);
  const rows = shown.map((each): Text[] => {
    const same = theirs?.constraints.find((other) => key(other) === key(each));
    return [
      nameConstraint(each),
      describeBound(each),
      cell(each, figures, room),
      theirs && same && cell(same, theirs, room),
    ];
  });
  if (isMetric(objective.name)) {
    const means = [figures, theirs].map(
      (each) => each && show(each.objective, objective.unit ?? 'count', true),
    );
    const runs = theirs && theirs.runs < figures.runs ? ` of ${counted(theirs.runs, 'run')}` : '';
    const wanted = objective.goal === 'minimize' ? 'lowest' : 'highest';
    rows.unshift([`${nameObjective(objective)} (mean${runs})`, wanted, ...means]);
  }
  const fewer = theirs && theirs.runs < figures.runs ? `, ${counted(theirs.runs, 'run')}` : '';
  const bounds = shown === all ? 'in the fresh runs' : `for the ${most} tightest of ${all.length} bounds`;
  const hasIntervals = room === 'page' || isMetric(objective.name);
  return [
    { heading: `Figures ${bounds}${hasIntervals ? ', with 95% intervals' : ''}` },
    withColumns(['figure', 'wanted', STANDINGS[status], theirs && `in the file${fewer}`], rows),
  ];
}

function cell(constraint: ConstraintResult, { runs }: FreshResult, room: Room): Text {
  const { estimate, unit, met, breaking, implied } = constraint;
  const figure = show(estimate, unit, room === 'page');
  if (!met) return [figure, styled('failing', ' MISSED')];
  return [figure, breaking > 0 && !implied && { text: `(${breaking} of ${runs} runs miss)`, isAside: true }];
}

function show(estimate: Estimate | undefined, unit: Unit, hasInterval: boolean): Text {
  if (!estimate) return 'none';
  const interval = hasInterval && showInterval(estimate, unit);
  return [formatValue(estimate.value, unit), interval && { text: interval, isAside: true }];
}

/** Leaves out the columns that have no title. */
function withColumns(head: (string | false | undefined)[], rows: Text[][]): TextTable {
  return {
    head: head.filter((title) => typeof title === 'string'),
    rows: rows.map((row) => row.filter((_, column) => head[column])),
  };
}
