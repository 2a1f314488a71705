// Puts a line in the order in which it is seen, as a browser would: fontkit shapes one direction at a time.

import bidiModule from 'bidi-js';
import { withoutDirection } from '../text/direction.ts';

// The package is CommonJS and exports the factory itself, but its typings describe an ES module.
const bidi = (bidiModule as unknown as typeof bidiModule.default)();

/** Text of one direction, in the order in which it is read. */
export interface TextSpan {
  text: string;
  rtl: boolean;
}

/** The spans of one line of a left-to-right drawing, from left to right, without the direction marks. */
export function visualOrder(line: string): TextSpan[] {
  const embedding = bidi.getEmbeddingLevels(line, 'ltr');
  const { levels } = embedding;
  // fontkit leaves it to its caller to turn brackets round.
  const mirrored = bidi.getMirroredCharactersMap(line, levels);
  const spans: TextSpan[] = [];
  let previousLevel: number | undefined;
  for (const index of bidi.getReorderedIndices(line, embedding)) {
    const level = levels[index] as number;
    if (level !== previousLevel) spans.push({ text: '', rtl: level % 2 === 1 });
    previousLevel = level;
    const span = spans.at(-1) as TextSpan;
    const character = mirrored.get(index) ?? line.charAt(index);
    span.text = span.rtl ? character + span.text : span.text + character;
  }
  return spans.map(({ text, rtl }) => ({ text: withoutDirection(text), rtl })).filter(({ text }) => text);
}
