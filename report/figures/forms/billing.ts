// One job's attempts above the generations that they caused, with what was billed and never read.

import type { Wording } from '../../wording/wording.ts';
import type { ChartAxis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { labelAt, withoutCollisions } from '../chart/labels.ts';
import { type Layer, tooltip } from '../chart/panel.ts';
import { ACCENT, INK, TROUBLE } from '../chart/theme.ts';
import { type AttemptRow, isAnswered } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import {
  attemptTip,
  type DrawnJob,
  endMarks,
  endMarksKey,
  findingOf,
  nameEnding,
  oneJob,
} from './one-run.ts';
import { byRoute } from './routes.ts';
import { type Track, timeline } from './timeline.ts';

const MOST_GENERATIONS = 6;
const UNREAD = '#fbd5d5';

/** Times count from the job's arrival. */
interface BilledGeneration {
  start: number;
  /** What came after this never reached the client. */
  readUntil: number;
  end: number;
  tokens: number;
  provider: string | undefined;
}

export async function billing(input: FormInput): Promise<Chart> {
  const { words } = input;
  const { point, histories, caption } = await oneJob(input);
  const billed = (history: DrawnJob): number =>
    generationsOf(history).reduce((sum, { tokens }) => sum + tokens, 0);
  const clause = (history: DrawnJob): string =>
    words.say('finding.billing', {
      arm: words.quotedArm(history.arm),
      tokens: billed(history),
      answers: history.attempts.filter((attempt) => attempt.outcome === 'complete').length,
    });
  const groups = histories.map((history) => {
    const generations = generationsOf(history);
    const shown = generations.slice(0, MOST_GENERATIONS);
    return {
      heading: words.say('heading.billing', {
        arm: words.arm(history.arm),
        generations: generations.length,
        tokens: billed(history),
      }),
      end: Math.max(history.to - history.from, ...shown.map(({ end }) => end)),
      tracks: [
        ...byRoute(words, history.attempts, words.say('track.client')).map(([label, own]) =>
          clientTrack(words, label, { ...history, attempts: own }),
        ),
        ...shown.map((each, index) => generationTrack(words, each, index + 1)),
      ],
    };
  });
  const isCut = histories.some((history) => generationsOf(history).length > MOST_GENERATIONS);
  return {
    ...findingOf(input, point, histories, clause, billed),
    caption: [...caption, isCut && words.say('caption.first-generations', { n: MOST_GENERATIONS })],
    key: [
      ...endMarksKey(words, histories),
      { label: words.say('key.read'), shape: SHAPES.bar, colour: ACCENT },
      histories.flatMap(generationsOf).some(({ readUntil, end }) => readUntil < end) && {
        label: words.say('key.unread'),
        shape: SHAPES.bar,
        colour: UNREAD,
        outline: TROUBLE,
      },
    ],
    ...timeline(words, groups),
  };
}

function generationsOf({ attempts, from, to }: DrawnJob): BilledGeneration[] {
  return attempts
    .toSorted((a, b) => a.attempt - b.attempt)
    .flatMap((attempt) => {
      const { generation_start_ms: start, generation_end_ms: end = to, billed_tokens: tokens = 0 } = attempt;
      if (start === undefined || attempt.replayed) return [];
      // With an idempotency key, a later attempt reads the generation that this one started.
      const readers = attempts.filter(
        (each) => each === attempt || (each.replayed && each.generation_start_ms === start),
      );
      const lastRead = Math.max(
        start,
        ...readers.map((each) => (isAnswered(each) ? end : (each.last_text_ms ?? start))),
      );
      return {
        start: start - from,
        readUntil: Math.min(lastRead, end) - from,
        end: end - from,
        tokens,
        provider: attempt.provider,
      };
    });
}

function clientTrack(words: Wording, label: string, history: DrawnJob): Track {
  const { attempts, from, to } = history;
  const draw = (middle: number, x: ChartAxis): Layer[] => {
    const endOf = (attempt: AttemptRow): number => (attempt.ended_ms ?? to) - from;
    const spans = attempts.map((attempt) => ({
      x: attempt.sent_ms - from,
      x2: endOf(attempt),
      y: middle,
      tooltip: attemptTip(words, attempt, from),
    }));
    const endings = attempts.map((attempt) =>
      labelAt(words, x, endOf(attempt), middle - 20, nameEnding(words, attempt)),
    );
    return [
      { mark: { type: 'rule', color: INK, strokeWidth: 3 }, data: spans },
      endMarks(words, history, middle),
      { mark: { type: 'text' }, data: withoutCollisions(words, x, endings.toReversed()) },
    ];
  };
  return { label, before: 15, draw };
}

function generationTrack(words: Wording, generation: BilledGeneration, number: number): Track {
  const { start, readUntil, end, tokens, provider } = generation;
  const label =
    provider === undefined
      ? words.say('track.generation', { n: number })
      : words.say('track.generation-at', { n: number, provider: words.quoted(provider) });
  const draw = (y: number): Layer[] => {
    const parts = [
      { x: start, x2: readUntil, fill: ACCENT, stroke: ACCENT, kind: 'key.read' },
      { x: readUntil, x2: end, fill: UNREAD, stroke: TROUBLE, kind: 'key.unread' },
    ] as const;
    const data = parts
      .filter(({ x, x2 }) => x2 > x)
      .map(({ kind, ...part }) => ({
        ...part,
        y: y - 10,
        y2: y + 10,
        tooltip: tooltip(
          label,
          words.labelled(kind, words.range(part.x, part.x2, 'ms')),
          words.labelled('metric.billed_tokens', tokens),
        ),
      }));
    return [{ mark: { type: 'rect' }, data }];
  };
  return { label, draw };
}
