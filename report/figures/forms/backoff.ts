// Each arm's backoff schedule, as its clients really drew it.

import { axis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type Datum, inRowsOf, type Layer, onOneScale, spread, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, columnsFor, plotWidth } from '../chart/size.ts';
import { ACCENT } from '../chart/theme.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { findingOf, oneRun } from './one-run.ts';

const MOST_RETRIES = 10;
const COLUMN_GAP = 36;

export async function backoff(input: FormInput): Promise<Chart> {
  const { words } = input;
  const { point, drawn, caption } = await oneRun(input);
  const all = drawn.flatMap(backoffsOf);
  const columns = columnsFor(drawn.length);
  const x = axis(words, {
    length: plotWidth(words.frame, AXIS_GUTTER, columns, COLUMN_GAP),
    values: all.map(({ retry }) => retry + 0.5),
    unit: 'count',
    title: words.say('axis.retry'),
    tight: true,
  });
  const y = axis(words, {
    length: drawn.length > columns ? 170 : 300,
    values: all.map(({ ms }) => ms),
    unit: 'ms',
    title: words.say('axis.backoff'),
    upright: true,
  });
  const dots = (run: DrawnRun): Datum[] => {
    const byPixel = new Map(
      backoffsOf(run).map((each) => [`${each.retry} ${Math.round(y.at(each.ms))}`, each]),
    );
    const marks = [...byPixel.values()];
    const isAlone = (retry: number): boolean => marks.filter((mark) => mark.retry === retry).length === 1;
    return marks.map(({ retry, ms }, index) => ({
      x: retry + (isAlone(retry) ? 0 : spread(index) / 2),
      y: ms,
      size: isAlone(retry) ? 90 : 26,
      tooltip: tooltip(words.labelled('axis.retry', retry), words.exact(ms, 'ms')),
    }));
  };
  const panels = drawn.map((run) => {
    const layers: Layer[] = [{ mark: { type: 'point', color: ACCENT }, data: dots(run) }];
    return { x, heading: words.arm(run.arm), layers };
  });
  const rows = inRowsOf(columns, panels).map((row) => onOneScale(words, y, COLUMN_GAP, row));

  const longest = (run: DrawnRun): number => Math.max(0, ...backoffsOf(run).map(({ ms }) => ms));
  const clause = (run: DrawnRun): string =>
    words.say('finding.backoff', { arm: words.quotedArm(run.arm), time: words.time(longest(run)) });
  return {
    ...findingOf(input, point, drawn, clause, longest),
    caption,
    notes: [words.say('caption.backoff', { n: MOST_RETRIES })],
    key: [{ label: words.say('key.backoff'), shape: 'circle', colour: ACCENT }],
    rows,
  };
}

function backoffsOf({ jobs }: DrawnRun): { retry: number; ms: number }[] {
  return [...jobs.values()]
    .flat()
    .flatMap(({ attempt, backoff_ms: ms }) =>
      ms === undefined || attempt - 1 > MOST_RETRIES ? [] : { retry: attempt - 1, ms },
    );
}
