// The words of one answer, each where it became visible.

import type { Wording } from '../../wording/wording.ts';
import { gridless, pixels } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { labelAt, stackRows, withoutCollisions } from '../chart/labels.ts';
import { type Datum, type Layer, panel, tooltip } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { ACCENT, MUTED_INK, TEXT_STYLES } from '../chart/theme.ts';
import type { StyledArm } from '../data/arms.ts';
import { type AttemptRow, isAnswered } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { type DrawnJob, findingOf, oneJob, timeAxis } from './one-run.ts';

const MOST_CHUNKS = 150;
const MOST_WORDS = 10_000;
const LONGEST_TEXT = 70;
const BLANK = '#d5d9df';

export async function words(input: FormInput): Promise<Chart> {
  const { words: wording } = input;
  const { point, histories, caption } = await oneJob(input);
  const { chartRows, height, gutter, labels } = stackRows(wording, histories, ({ arm }) => ({
    label: wording.arm(arm),
    before: 26,
    height: 84,
  }));
  const x = timeAxis(
    wording,
    plotWidth(wording.frame, gutter),
    histories.map(({ from, to }) => to - from),
    'job',
  );

  const [bars, ticks, texts, times]: [Datum[], Datum[], Datum[], Datum[]] = [[], [], [], []];
  for (const { item: history, middle } of chartRows) {
    const { arm, from, to } = history;
    const last = history.attempts.at(-1) as AttemptRow;
    const pieces = piecesOf(last, answerOf(input, arm, last.output_tokens), from);
    const first = pieces[0]?.at ?? to - from;
    const bar = { y: middle - 7, y2: middle + 7, tooltip: clause(wording, history) };
    bars.push({ ...bar, x: 0, x2: first, color: BLANK }, { ...bar, x: first, x2: to - from, color: ACCENT });
    for (const { at, text } of pieces)
      ticks.push({
        x: at,
        y: middle + 7,
        y2: middle - 17,
        color: ACCENT,
        tooltip: tooltip(wording.verbatim(text), wording.time(at)),
      });
    const placed = pieces.map(({ at, text }) => labelAt(wording, x, at, middle - 30, wording.verbatim(text)));
    const lower = withoutCollisions(wording, x, placed);
    const raised = placed
      .filter((label) => !lower.includes(label))
      .map((label) => ({ ...label, y: middle - 50 }));
    texts.push(...lower, ...withoutCollisions(wording, x, raised));
    const firstText = wording.say(pieces.length > 0 ? 'words.first' : 'words.none', {
      time: wording.time(first),
    });
    const ends = [labelAt(wording, x, first, middle + 24, firstText)];
    if (first < to - from)
      ends.push(
        labelAt(
          wording,
          x,
          to - from,
          middle + 24,
          wording.say('words.end', { time: wording.time(to - from) }),
        ),
      );
    times.push(...withoutCollisions(wording, x, ends));
  }

  const wait = ({ attempts, from, to }: DrawnJob): number => (attempts.at(-1)?.first_text_ms ?? to) - from;
  const layers: Layer[] = [
    ...labels,
    { mark: { type: 'rect' }, data: bars },
    { mark: { type: 'rule', strokeWidth: 3 }, data: ticks },
    { mark: { type: 'text', ...TEXT_STYLES.axis }, data: texts },
    { mark: { type: 'text', color: MUTED_INK }, data: times },
  ];
  return {
    ...findingOf(input, point, histories, (history) => clause(wording, history), wait),
    caption,
    notes: [wording.say('caption.chunks')],
    key: [
      { label: wording.say('key.blank'), shape: SHAPES.bar, colour: BLANK },
      { label: wording.say('key.text-appears'), shape: SHAPES.tick, colour: ACCENT },
    ],
    gutter,
    rows: [panel(wording, { x: gridless(x), y: pixels(height, 'down'), layers })],
  };
}

/** attempts.csv has the times of the first and the last chunk, so the others are spaced evenly between. */
export function chunkTimes({
  first_text_ms: first,
  last_text_ms: last,
  chunks = 0,
}: AttemptRow): { chunk: number; at: number }[] {
  if (first === undefined || last === undefined) return [];
  const shown = first === last ? 1 : Math.min(chunks, MOST_CHUNKS);
  return Array.from({ length: shown }, (_, index) => {
    const share = shown === 1 ? 0 : index / (shown - 1);
    return { chunk: Math.round(share * (chunks - 1)), at: first + share * (last - first) };
  });
}

/** The start of the mock's answer, which is one word a token, repeated as needed. */
export function answerOf({ experiment }: FormInput, arm: StyledArm, tokens: number): string[] {
  const { provider, arms } = experiment.record.scenario;
  const text = String(Object(arms[arm.name]?.provider).answer ?? Object(provider).answer);
  const once = text.trim().split(/\s+/);
  return Array.from(
    { length: Math.min(tokens, MOST_WORDS) },
    (_, index) => once[index % once.length] as string,
  );
}

function piecesOf(attempt: AttemptRow, answer: string[], origin: number): { at: number; text: string }[] {
  const times = chunkTimes(attempt);
  const isAtOnce = times.length === 1 && attempt.outcome === 'complete';
  const length = isAtOnce ? Math.min(attempt.output_tokens, LONGEST_TEXT) : 1;
  return times.map(({ chunk, at }) => {
    const text = Array.from({ length }, (_, index) => answer[(chunk + index) % answer.length]).join(' ');
    return { at: at - origin, text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text };
  });
}

function clause(wording: Wording, { arm, attempts, from, to }: DrawnJob): string {
  const last = attempts.at(-1) as AttemptRow;
  const values = { arm: wording.quotedArm(arm), end: wording.time(to - from) };
  if (last.first_text_ms === undefined) return wording.say('finding.no-words', values);
  const first = wording.time(last.first_text_ms - from);
  if (!isAnswered(last)) return wording.say('finding.words-broken', { ...values, first });
  return wording.say(first === values.end ? 'finding.words-at-once' : 'finding.words', { ...values, first });
}
