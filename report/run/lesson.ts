// A built-in experiment's lesson, with the figures of these runs.

import { isParameter } from '../../engine/judge/departures.ts';
import { changesBetween } from '../../engine/results/differences.ts';
import { incompleteShare, mainClockOf } from '../../engine/results/groups.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { fill } from '../../engine/results/phrase.ts';
import { isSamePoint } from '../../engine/results/point.ts';
import { resolve } from '../../engine/scenario/plan.ts';
import { scenarioSchema } from '../../engine/scenario/schema.ts';
import { BUILT_INS } from '../../experiments/index.ts';
import { LESSONS } from '../../experiments/lessons/index.ts';
import type { LessonFigure } from '../../experiments/lessons/lesson.ts';
import { estimate } from '../figures/forms/estimate.ts';
import type { Wording } from '../wording/wording.ts';
import type { Tabled } from './tables.ts';

type Results = Pick<Tabled, 'record' | 'runs' | 'classes'>;

/** These decide what the figures mean, as the parameters do. */
const ALSO_DECISIVE = /^(sweep|warmup|slo|expect|service)\b/;

/** The headline and the rest. There is none where the settings have changed, or the runs belie it. */
export function tellLesson(words: Wording, results: Results): string[] | undefined {
  const lesson = LESSONS.get(results.record.name);
  if (!lesson || !isAsBuiltIn(results.record)) return undefined;
  const numbers: Record<string, number> = {};
  const texts: Record<string, string> = {};
  for (const [name, figure] of Object.entries(lesson.figures)) {
    const value = read(results, figure);
    if (value === undefined) return undefined;
    const unit = figure.metric && METRICS[figure.metric].unit;
    numbers[name] = value;
    // A sentence cannot have half a request.
    texts[name] = unit ? words.value(unit === 'count' ? Math.round(value) : value, unit) : words.share(value);
  }
  if (!lesson.holds(numbers)) return undefined;
  return lesson[words.language].map((text) => fill(words.local({ [words.language]: text }), texts));
}

/** A stored folder may come from a release whose experiment of this name was another. */
function isAsBuiltIn({ name, source, scenario }: ExperimentRecord): boolean {
  if (source) return false;
  const builtIn = resolve(scenarioSchema.parse(BUILT_INS.find((each) => each.name === name)));
  return !changesBetween(builtIn, scenario).some(({ path }) => isParameter(path) || ALSO_DECISIVE.test(path));
}

function read(
  { runs, classes }: Results,
  { arm, metric, at, class: name }: LessonFigure,
): number | undefined {
  const clock = mainClockOf(runs);
  const first = runs[0]?.point ?? {};
  const point = Object.fromEntries(
    Object.entries(first).map(([path, value], index) => [path, at?.[index] ?? value]),
  );
  const rows = (name ? classes.filter((row) => row.class === name) : runs).filter(
    (row) => row.arm === arm && row.clock === clock && isSamePoint(row.point, point),
  );
  if (rows.length === 0) return undefined;
  return metric ? estimate(rows, metric)?.median : incompleteShare(rows);
}
