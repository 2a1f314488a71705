// The words that reached each arm, beside what tells their endings apart.

import type { Wording } from '../../wording/wording.ts';
import { pixels } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { stackRows, widthOf } from '../chart/labels.ts';
import { type Datum, type Layer, panel } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { ACCENT, GREY, INK, PALE, TEXT_STYLES, TROUBLE } from '../chart/theme.ts';
import type { AttemptRow } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { type DrawnJob, findingOf, oneJob, tellEnding } from './one-run.ts';
import { answerOf } from './words.ts';

const COLUMNS = ['finish', 'exception', 'taken'] as const;
const COLUMN_WIDTH = 104;
const HEAD = 46;
const HALF_BAR = 15;
const INSET = 8;

export async function answers(input: FormInput): Promise<Chart> {
  const { words } = input;
  const { point, histories, caption } = await oneJob(input);
  const { chartRows, height, gutter, labels } = stackRows(words, histories, (history) => ({
    label: words.arm(history.arm),
    before: history === histories[0] ? HEAD : 0,
    height: 42,
  }));
  const length = plotWidth(words.frame, gutter);
  const room = length - COLUMNS.length * COLUMN_WIDTH - INSET;
  const columnAt = (index: number): number => length - (COLUMNS.length - index - 0.5) * COLUMN_WIDTH;
  const head = (text: string, x: number, width: number): Datum => ({
    x,
    y: 10,
    text: words.lines(text, width, TEXT_STYLES.axis).join('\n'),
  });
  const heads = [
    head(words.say('answers.words'), room / 2, room),
    ...COLUMNS.map((column, index) =>
      head(words.say(`answers.${column}`), columnAt(index), COLUMN_WIDTH - 6),
    ),
  ];

  const layers = chartRows.flatMap(({ item, middle: y }): Layer[] => {
    const last = item.attempts.at(-1) as AttemptRow;
    const answer = answerOf(input, item.arm, last.output_tokens);
    const received = wordsReceived(last);
    const whole = fitting(words, answer, room - 2 * INSET);
    const text = received < whole.length ? whole.slice(0, received).join(' ') : whole.join(' ');
    // A bar is as long as its words, and reaches the end only if they all came.
    const isWhole = received >= last.output_tokens && last.outcome !== 'truncated';
    const end = isWhole ? room : Math.min(room - INSET, received && widthOf(words, [text]) + 2 * INSET);
    const isMistaken = last.outcome === 'complete' && !isWhole;
    const bar = { y: y - HALF_BAR, y2: y + HALF_BAR, tooltip: tellEnding(words, item) };
    const cells = cellsOf(words, last, isMistaken).map(([cell, isAlarming], index) => {
      const lines = words.lines(cell, COLUMN_WIDTH - 4, TEXT_STYLES.label);
      return {
        x: columnAt(index),
        y: y - 10 * (lines.length - 1),
        text: lines.join('\n'),
        color: isAlarming ? TROUBLE : INK,
      };
    });
    return [
      { mark: { type: 'rect', fill: PALE, stroke: GREY }, data: [{ ...bar, x: 0, x2: room }] },
      { mark: { type: 'rect', fill: ACCENT }, data: [{ ...bar, x: 0, x2: end }] },
      {
        mark: { type: 'text', align: 'left', color: 'white' },
        data: [{ x: INSET, y, text: words.verbatim(text) }],
      },
      { mark: { type: 'text' }, data: cells },
    ];
  });

  const clause = (history: DrawnJob): string =>
    words.say('labelled', { label: words.quotedArm(history.arm), value: tellEnding(words, history) });
  return {
    ...findingOf(input, point, histories, clause, ({ attempts }) =>
      wordsReceived(attempts.at(-1) as AttemptRow),
    ),
    caption,
    key: [
      { label: words.say('key.received'), shape: SHAPES.bar, colour: ACCENT },
      { label: words.say('key.missing'), shape: SHAPES.bar, colour: PALE, outline: GREY },
    ],
    gutter,
    rows: [
      panel(words, {
        x: pixels(length, 'across'),
        y: pixels(height, 'down'),
        layers: [...labels, { mark: { type: 'text', ...TEXT_STYLES.axis }, data: heads }, ...layers],
      }),
    ],
  };
}

/** A stream has a word in each chunk, and an answer that is not streamed comes all at once. */
function wordsReceived({ outcome, chunks = 0, output_tokens: tokens }: AttemptRow): number {
  return outcome === 'complete' && chunks <= 1 ? tokens : chunks;
}

function fitting(words: Wording, answer: string[], width: number): string[] {
  const widthUpTo = (end: number): number => widthOf(words, [answer.slice(0, end).join(' ')]);
  const over = answer.findIndex((_, index) => widthUpTo(index + 1) > width);
  return over < 0 ? answer : [...answer.slice(0, Math.max(0, over - 1)), '…'];
}

/** A text for each column, and whether it should alarm the reader. */
function cellsOf(words: Wording, { outcome, cause }: AttemptRow, isMistaken: boolean): [string, boolean][] {
  const finish = outcome === 'truncated' ? 'length' : outcome === 'complete' && !isMistaken && 'stop';
  const taken = isMistaken ? 'mistaken' : outcome === 'complete' ? 'whole' : 'incomplete';
  return [
    [finish ? words.verbatim(finish) : words.say('answers.none'), !finish],
    [words.say(cause === 'network' ? 'answers.yes' : 'answers.no'), cause === 'network'],
    [words.say(`answers.${taken}`), isMistaken],
  ];
}
