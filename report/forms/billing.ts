// One job's attempts above the generations that they caused, with what was billed and never read.

import type { Axis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { labelAt, withoutCollisions } from '../chart/labels.ts';
import { type Layer, tooltip } from '../chart/panel.ts';
import { type Attempt, isAnswered } from '../folder/drawn-run.ts';
import { GREY, INK } from '../render/theme.ts';
import type { Wording } from '../wording/wording.ts';
import {
  attemptTip,
  endMarks,
  endMarksKey,
  findingOf,
  nameEnding,
  oneJob,
  type Story,
  TROUBLE,
} from './one-run.ts';
import type { Subject } from './subject.ts';
import { type Track, timeline } from './timeline.ts';

const MOST_GENERATIONS = 6;
const UNREAD = '#fbd5d5';

/** Times count from the job's arrival. */
interface Generation {
  start: number;
  /** What came after this never reached the client. */
  readUntil: number;
  end: number;
  tokens: number;
}

export async function billing(subject: Subject): Promise<Chart> {
  const { words } = subject;
  const { point, stories, caption } = await oneJob(subject);
  const billed = (story: Story): number => generationsOf(story).reduce((sum, { tokens }) => sum + tokens, 0);
  const clause = (story: Story): string =>
    words.say('finding.billing', {
      arm: words.quoted(story.arm.name),
      tokens: billed(story),
      answers: story.attempts.filter((attempt) => attempt.outcome === 'complete').length,
    });
  const groups = stories.map((story) => {
    const generations = generationsOf(story);
    const shown = generations.slice(0, MOST_GENERATIONS);
    return {
      heading: words.say('heading.billing', {
        arm: words.verbatim(story.arm.name),
        generations: generations.length,
        tokens: billed(story),
      }),
      end: Math.max(story.to - story.from, ...shown.map(({ end }) => end)),
      tracks: [
        clientTrack(words, story),
        ...shown.map((each, index) => generationTrack(words, story, each, index + 1)),
      ],
    };
  });
  const { title, facts } = findingOf(subject, point, stories, clause, billed);
  const isCut = stories.some((story) => generationsOf(story).length > MOST_GENERATIONS);
  return {
    title,
    caption: [
      ...caption,
      ...(isCut ? [words.say('caption.first-generations', { n: MOST_GENERATIONS })] : []),
    ],
    description: [words.say('describe.billing'), facts],
    key: [
      ...endMarksKey(words, stories),
      { label: words.say('key.read'), shape: SHAPES.bar, colour: GREY },
      { label: words.say('key.unread'), shape: SHAPES.bar, colour: UNREAD, outline: TROUBLE },
    ],
    ...timeline(words, groups),
  };
}

function generationsOf({ attempts, from, to }: Story): Generation[] {
  return attempts.flatMap((attempt) => {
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
    return { start: start - from, readUntil: Math.min(lastRead, end) - from, end: end - from, tokens };
  });
}

function clientTrack(words: Wording, story: Story): Track {
  const { attempts, from, to } = story;
  const draw = (middle: number, x: Axis): Layer[] => {
    const endOf = (attempt: Attempt): number => (attempt.ended_ms ?? to) - from;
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
      endMarks(words, story, middle),
      { mark: { type: 'text' }, data: withoutCollisions(x, endings.toReversed()) },
    ];
  };
  return { label: words.say('track.client'), before: 15, draw };
}

function generationTrack(words: Wording, { arm }: Story, generation: Generation, number: number): Track {
  const { start, readUntil, end, tokens } = generation;
  const label = words.say('track.generation', { n: number });
  const draw = (y: number): Layer[] => {
    const parts = [
      { x: start, x2: readUntil, fill: arm.colour, stroke: arm.colour, kind: 'key.read' },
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
