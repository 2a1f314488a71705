// The chunks of a stream, how it ended, and which timer fired: the first job of each class in each arm.

import { capitalised, type Wording } from '../../wording/wording.ts';
import type { ChartAxis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { labelAt } from '../chart/labels.ts';
import type { Layer } from '../chart/panel.ts';
import { ACCENT, TEXT_STYLES } from '../chart/theme.ts';
import { type AttemptRow, type DrawnRun, isAnswered } from '../data/drawn-run.ts';
import { type FormInput, nameClass } from './form-input.ts';
import { type DrawnJob, endMarks, endMarksKey, findingOf, historyOf, oneRun, tellEnding } from './one-run.ts';
import { type Track, timeline } from './timeline.ts';
import { chunkTimes } from './words.ts';

export async function endings(input: FormInput): Promise<Chart> {
  const { words } = input;
  const { point, drawn, caption } = await oneRun(input);
  const histories = drawn.flatMap(firstOfEachClass);
  const classOf = ({ attempts }: DrawnJob): string | undefined => attempts[0]?.class;
  const groups = [...new Set(histories.map(classOf))].map((name) => {
    const own = histories.filter((history) => classOf(history) === name);
    return {
      heading: name && capitalised(nameClass(input, name)),
      end: Math.max(...own.map(({ from, to }) => to - from)),
      tracks: own.map((history) => track(words, history)),
    };
  });
  const byArm = input.arms
    .map((arm) => histories.filter((history) => history.arm === arm))
    .filter(({ length }) => length > 0);
  const clause = (own: DrawnJob[]): string => {
    const [first] = own as [DrawnJob];
    const label = words.quotedArm(first.arm);
    if (own.length === 1) return words.say('labelled', { label, value: tellEnding(words, first) });
    return `${label} ${words.list(own.map((history) => tellOutcome(input, history)))}`;
  };
  const hasChunks = histories.some(({ attempts }) => attempts.some(({ chunks }) => chunks));
  return {
    ...findingOf(input, point, byArm, clause, (own) => own.reduce((sum, { from, to }) => sum + to - from, 0)),
    caption: [
      ...caption,
      drawn.some(({ metrics }) => metrics.jobs !== groups.length) && words.say('caption.first-job'),
    ],
    notes: hasChunks ? [words.say('caption.chunks')] : [],
    key: [
      { label: words.say('key.open'), dash: [1, 0], colour: ACCENT },
      hasChunks && { label: words.say('key.chunk'), shape: SHAPES.tick, colour: ACCENT },
      ...endMarksKey(words, histories),
    ],
    ...timeline(words, groups),
  };
}

function firstOfEachClass(run: DrawnRun): DrawnJob[] {
  const firsts = new Map<string | undefined, number>();
  for (const [job, [attempt]] of run.jobs) if (!firsts.has(attempt?.class)) firsts.set(attempt?.class, job);
  return [...firsts.values()].flatMap((job) => historyOf(run, job) ?? []);
}

function tellOutcome({ experiment, words }: FormInput, { attempts, from, to }: DrawnJob): string {
  const last = attempts.at(-1) as AttemptRow;
  const failure = last.outcome === undefined ? 'waits' : 'gives-up';
  return words.say(`finding.${isAnswered(last) ? 'finishes' : failure}`, {
    name: words.quotedArm(experiment.classNamed(last.class ?? '')),
    time: words.time(to - from),
  });
}

function track(words: Wording, history: DrawnJob): Track {
  const { arm, attempts, from, to } = history;
  const draw = (y: number, x: ChartAxis): Layer[] => {
    const open = attempts.map(({ sent_ms: sent, ended_ms: ended = to }) => ({
      x: sent - from,
      x2: ended - from,
      y,
    }));
    const byPixel = new Map(
      attempts.flatMap(chunkTimes).map(({ at }) => [Math.round(x.at(at - from) / 2), at - from]),
    );
    const chunks = [...byPixel.values()].map((at) => ({
      x: at,
      y: y - 11,
      y2: y + 11,
      tooltip: words.labelled('key.chunk', words.time(at)),
    }));
    return [
      { mark: { type: 'rule', color: ACCENT, strokeWidth: 2.5 }, data: open },
      { mark: { type: 'rule', color: ACCENT, strokeWidth: 3 }, data: chunks },
      endMarks(words, history, y),
      {
        mark: { type: 'text', ...TEXT_STYLES.axis },
        data: [labelAt(words, x, to - from, y - 24, tellEnding(words, history))],
      },
    ];
  };
  return { label: words.arm(arm), before: 24, height: 40 * words.frame.heightScale, draw };
}
