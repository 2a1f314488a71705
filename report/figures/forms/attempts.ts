// One job's attempts on a time line, above the sleeps between them, by the layer that slept.

import { queueSpan } from '../../../engine/results/queue-span.ts';
import type { Wording } from '../../wording/wording.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { widthOf } from '../chart/labels.ts';
import { type Datum, type Layer, tooltip } from '../chart/panel.ts';
import { ACCENT, INK, TEXT_STYLES, TROUBLE } from '../chart/theme.ts';
import { type AttemptRow, isAnswered } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { attemptTip, type DrawnJob, findingOf, nameEnding, nameUnanswered, oneJob } from './one-run.ts';
import { byRoute } from './routes.ts';
import { type Track, timeline } from './timeline.ts';

export async function attempts(input: FormInput): Promise<Chart> {
  const { words } = input;
  const { point, histories, caption } = await oneJob(input);
  const clause = ({ arm, attempts: made, from, to }: DrawnJob): string =>
    words.say('finding.attempts', {
      arm: words.quotedArm(arm),
      attempts: made.length,
      time: words.time(to - from),
    });
  const groups = histories.map((history) => ({
    heading: words.say('heading.ending', {
      arm: words.arm(history.arm),
      ending: nameEnding(words, history.attempts.at(-1) as AttemptRow),
    }),
    end: history.to - history.from,
    tracks: [
      ...byRoute(words, history.attempts, words.say('track.attempts')).map(([label, own]) =>
        sentTrack(words, label, { ...history, attempts: own }),
      ),
      ...waitTracks(words, history),
    ],
  }));
  const all = histories.flatMap((history) => history.attempts);
  return {
    ...findingOf(input, point, histories, clause, (history) => history.attempts.length),
    caption: [...caption, all.some(({ layer = 1 }) => layer > 1) && words.say('caption.layers')],
    key: [
      !all.every(isAnswered) && { label: nameUnanswered(words, all), shape: SHAPES.tick, colour: TROUBLE },
      all.some(isAnswered) && { label: words.say('key.answered'), shape: 'circle' },
      histories.some((history) => waitTracks(words, history).length > 0) && {
        label: words.say('key.waiting'),
        shape: SHAPES.bar,
        colour: ACCENT,
      },
    ],
    ...timeline(words, groups),
  };
}

function sentTrack(words: Wording, label: string, { attempts: made, from, to }: DrawnJob): Track {
  const draw = (y: number): Layer[] => {
    const mark = (attempt: AttemptRow): Datum => ({
      x: (attempt.ended_ms ?? to) - from,
      y,
      tooltip: attemptTip(words, attempt, from),
    });
    const spans = made.map(({ sent_ms: sent, ended_ms: ended = to }) => ({
      x: sent - from,
      x2: ended - from,
      y,
    }));
    return [
      {
        mark: { type: 'rule', color: INK, strokeWidth: 2 },
        data: spans.filter(({ x, x2 }) => x2 - x > (to - from) / 500),
      },
      {
        mark: { type: 'point', shape: SHAPES.tick, size: 220, color: TROUBLE },
        data: made.filter((each) => !isAnswered(each)).map(mark),
      },
      { mark: { type: 'point', size: 110, color: INK }, data: made.filter(isAnswered).map(mark) },
    ];
  };
  return { label, draw };
}

/** Before an attempt leaves, it sleeps, then waits for a provider, at the gate and at the limiter. Then it may queue. */
function waitTracks(words: Wording, { attempts: made, from }: DrawnJob): Track[] {
  const layers = [...new Set(made.flatMap(({ layer }) => layer ?? []))].sort();
  const waits = made.flatMap((attempt) => {
    const { layer, wait_ms: sleep = 0, gate_wait_ms: gate = 0, limiter_wait_ms: limiter = 0 } = attempt;
    const { cooldown_wait_ms: cooling = 0 } = attempt;
    const sent = attempt.sent_ms - from;
    // What its request waits after the client has left is no part of the job's time.
    const queue = queueSpan(attempt) ?? { from: 0, to: 0 };
    const queueEnd = Math.min(queue.to, attempt.ended_ms ?? queue.to);
    const sleeper =
      layers.length > 1 ? words.say('track.layer', { layer: layer ?? 0 }) : words.say('track.sleep');
    return [
      { label: sleeper, order: layer ?? 0, end: sent - limiter - gate - cooling, ms: sleep },
      { label: words.say('track.cooldown'), order: 99, end: sent - limiter - gate, ms: cooling },
      { label: words.say('track.gate'), order: 100, end: sent - limiter, ms: gate },
      { label: words.say('track.limiter'), order: 101, end: sent, ms: limiter },
      { label: words.say('track.queue'), order: 102, end: queueEnd - from, ms: queueEnd - queue.from },
    ].filter(({ ms }) => ms > 0);
  });
  const labels = new Set(waits.toSorted((a, b) => a.order - b.order).map(({ label }) => label));
  return [...labels].map((label) => ({
    label,
    draw: (y, x) => {
      const own = waits.filter((wait) => wait.label === label);
      const bars = own.map(({ end, ms }) => ({
        x: end - ms,
        x2: end,
        y: y - 11,
        y2: y + 11,
        // A white edge parts two sleeps, but would swallow a short one.
        stroke: x.at(ms) > 4 ? 'white' : 'none',
        tooltip: tooltip(label, words.time(ms)),
      }));
      const lengths = own
        .filter(({ ms }) => x.at(ms) > widthOf(words, [words.time(ms)], TEXT_STYLES.axis) + 6)
        .map(({ end, ms }) => ({ x: end - ms / 2, y, text: words.time(ms) }));
      return [
        { mark: { type: 'rect', fill: ACCENT }, data: bars },
        { mark: { type: 'text', color: 'white', ...TEXT_STYLES.axis }, data: lengths },
      ];
    },
  }));
}
