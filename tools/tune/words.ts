// Puts a search's result into words, which the terminal and the page share.

import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import type { Finding } from '../../engine/results/finding.ts';
import { formatNumber, formatShare, formatValue } from '../../engine/results/format.ts';
import type { Unit } from '../../engine/results/metrics.ts';
import { describePoint } from '../../engine/results/point.ts';
import type { TextTable } from '../../report/answer/answer.ts';
import { listCaveats } from './caveats.ts';
import type { Leeway } from './leeway.ts';
import type { ConstraintResult, Estimate, FreshResult, StatedConstraint, TuneResult } from './result.ts';

const MOST_CONSTRAINTS_SHOWN = 12;

const IMPLIED: Record<string, string> = {
  excess_errors: 'errors beyond the stated bound',
  warmup_error_rate: 'error rate in the warm-up',
  degraded_share: 'share of jobs degraded',
  sustained_load: 'offered load as a share of a rate limit',
};

const STANDINGS: Record<TuneResult['status'], string> = {
  confirmed: 'best',
  narrow: 'best',
  missed: 'nearest',
  unconfirmed: 'best so far',
};

interface TuneWords {
  headline: string;
  tone: Finding['tone'];
  settings: TextTable;
  /** There are no figures until a candidate has run on fresh seeds. */
  figures?: TextTable & { title: string };
  notes: string[];
}

export function wordsFor(result: TuneResult): TuneWords {
  const caveats = listCaveats(result);
  const overturned = result.overturned
    ? `; ${result.overturned} that looked better failed on fresh seeds`
    : '';
  return {
    headline: [describeOutcome(result), ...caveats].join(' '),
    tone: !result.feasible ? 'failing' : caveats.length > 0 ? 'caution' : 'fine',
    settings: settingsTable(result),
    figures: result.figures && figuresTable(result, result.figures),
    notes: [
      ...describeBinding(result),
      ...describeOwnMisses(result),
      ...result.leeway.flatMap(describeEdge),
      ...describeWork(result),
      ...describeSetAside(result),
      `${formatNumber(result.runs)} simulated runs of ${formatNumber(result.candidates)} candidates${overturned}.`,
    ],
  };
}

export function describeVary({ vary }: Pick<TuneResult, 'vary'>): string[] {
  return Object.entries(vary).map(
    ([path, values]) =>
      `${path}: ${Array.isArray(values) ? values.join(', ') : `${values.min} to ${values.max}`}`,
  );
}

export function nameConstraint(constraint: StatedConstraint): string {
  const { metric, over, point, implied, class: name } = constraint;
  const places = [name && `class "${name}"`, describePoint(point, {})].filter(Boolean);
  return `${implied ? IMPLIED[metric] : `${over} ${metric}`}${places.length > 0 ? ` (${places.join(', ')})` : ''}`;
}

function describeBound({ side, bound, unit }: StatedConstraint): string {
  return `at ${side === 'max' ? 'most' : 'least'} ${formatValue(bound, unit)}`;
}

function describeOutcome(result: TuneResult): string {
  const { status, arm, objective, figures, best } = result;
  if (Object.keys(best).length === 0) return 'No candidate could be run.';
  if (!figures) return `Unconfirmed: the best settings so far for "${arm}". No fresh seed has tried them.`;
  if (status === 'missed') {
    const misses = figures.constraints.filter(({ met }) => !met);
    const [first] = misses as [ConstraintResult];
    const more = misses.length > 1 ? `, and misses ${misses.length - 1} more` : '';
    return `Nothing that was tried meets the constraints. The nearest has ${nameConstraint(first)} ${show(first.estimate, first.unit)}, not ${describeBound(first)}${more}.`;
  }
  const value = best[objective.name] ?? show(figures.objective, objective.unit);
  const superlative = objective.goal === 'minimize' ? 'least' : 'most';
  const within = figures.constraints.length > 0 ? ' that meets the constraints' : '';
  return `The ${superlative} ${objective.name} found${within} is ${value}${describeGain(result)}.`;
}

function describeGain({ gain, own }: TuneResult): string {
  const before = own?.figures?.objective?.value;
  if (!gain || !before) return '';
  const percent = (change: number): string =>
    `${change > 0 ? '+' : ''}${formatNumber((100 * change) / before)}%`;
  const interval = gain.low === undefined ? '' : ` [${percent(gain.low)}, ${percent(gain.high as number)}]`;
  const change = gain.value === 0 && !interval ? 'the same as' : `${percent(gain.value)}${interval} against`;
  const misses = own?.figures?.constraints.some(({ met }) => !met) ? ', which miss them' : '';
  return `: ${change} the file's own settings${misses}`;
}

function settingsTable({ best, own, leeway, status }: TuneResult): TextTable {
  const holds = new Map(leeway.map(({ path, holds: values }) => [path, [...new Set(values)]]));
  const isRange = (values: unknown[]): boolean =>
    values.length === 2 && values.every((each) => /^[\d.]/.test(String(each)));
  const rows = Object.entries(best).map(([path, value]) => {
    const values = holds.get(path) ?? [];
    const room = values.length === 1 ? 'none found' : values.join(isRange(values) ? ' to ' : ', ');
    return [path, String(value), own ? spell(own.settings[path]) : '', room];
  });
  const range = leeway.length > 0 && 'values that also pass (roughly)';
  const head = ['setting', STANDINGS[status], own && 'in the file', range];
  return {
    head: head.filter((title) => typeof title === 'string'),
    rows: rows.map((row) => row.filter((_, column) => head[column])),
  };
}

function spell(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? 'not set');
}

function figuresTable(
  { objective, own, best, status }: TuneResult,
  figures: FreshResult,
): TextTable & { title: string } {
  const cell = (each: ConstraintResult | undefined, runs = 0): string => {
    if (!each) return '';
    const breaks =
      each.met && each.breaking > 0 && !each.implied ? ` (${each.breaking} of ${runs} runs break it)` : '';
    return `${show(each.estimate, each.unit)}${each.met ? breaks : ' MISSED'}`;
  };
  const theirs = own?.figures;
  const key = (each: ConstraintResult): string => nameConstraint(each) + describeBound(each);
  const isMany = figures.constraints.length > MOST_CONSTRAINTS_SHOWN;
  const shown = figures.constraints
    .toSorted((a, b) => (isMany ? a.margin - b.margin : 0))
    .slice(0, MOST_CONSTRAINTS_SHOWN);
  const rows = shown.map((each) => {
    const same = theirs?.constraints.find((other) => key(other) === key(each));
    return [nameConstraint(each), describeBound(each), cell(each, figures.runs), cell(same, theirs?.runs)];
  });
  if (!Object.hasOwn(best, objective.name)) {
    const means = [figures, theirs].map((each) => (each ? show(each.objective, objective.unit) : ''));
    rows.unshift([`mean ${objective.name}`, objective.goal, ...means]);
  }
  const fewer = theirs && theirs.runs < figures.runs ? ` (${theirs.runs} runs)` : '';
  const which = isMany ? `; the ${MOST_CONSTRAINTS_SHOWN} tightest of ${figures.constraints.length}` : '';
  return {
    title: `In ${figures.runs} runs on fresh seeds (simulated, with 95% intervals${which})`,
    head: ['figure', 'wanted', STANDINGS[status], `the file's settings${fewer}`],
    rows,
  };
}

function show(estimate: Estimate | undefined, unit: Unit = 'count'): string {
  if (!estimate) return 'none';
  const [value, low, high] = [estimate.value, estimate.low, estimate.high].map((each) =>
    formatValue(each ?? estimate.value, unit),
  );
  return low === high ? `${value}` : `${value} [${low}, ${high}]`;
}

function describeBinding({ feasible, figures, binds }: TuneResult): string[] {
  if (!feasible || !figures) return [];
  if (!binds) return ['No constraint ruled out a better candidate.'];
  return [`To do better, relax this constraint: ${nameConstraint(binds)}, ${describeBound(binds)}.`];
}

/** Names a miss of an implied constraint by the file's own settings, since the table may have no row for it. */
function describeOwnMisses({ own }: TuneResult): string[] {
  const miss = own?.figures?.constraints.find(({ implied, met }) => implied && !met);
  if (!miss) return [];
  const found = show(miss.estimate, miss.unit);
  return [`The file's own settings miss on ${nameConstraint(miss)}: ${found}, not ${describeBound(miss)}.`];
}

function describeEdge({ path, edge }: Leeway): string[] {
  const end = edge === 'min' ? 'lower' : 'upper';
  return edge ? [`${path} is at the ${end} edge of its range, so a wider one may do better.`] : [];
}

/** Gives the shares of failed and degraded jobs where no caveat in the headline does. */
function describeWork({ figures, feasible }: TuneResult): string[] {
  if (!figures) return [];
  return Object.entries({ 'end in error': figures.errorRate, 'are degraded': figures.degraded })
    .filter(([, share]) => share > 0 && (share <= ONE_PERCENT || !feasible))
    .map(([fate, share]) => `With these settings ${formatShare(share)} of the jobs ${fate}.`);
}

function describeSetAside({ setAside, own }: TuneResult): string[] {
  const reason = setAside[0]?.reason.split('\n')[0];
  return [
    ...(reason ? [`${setAside.length} set aside, as candidates.csv lists. The first: ${reason}`] : []),
    ...(own?.setAside ? [`The file's own settings could not be run: ${own.setAside}`] : []),
  ];
}
