import { expect, test } from 'vitest';
import { contrastOnWhite, distance, lab, VISIONS } from '../../testing/colour.ts';
import { SERIES_COLOURS, SERIES_DASHES, SERIES_SHAPES } from './palette.ts';

const pairs = (list) => list.flatMap((a, i) => list.slice(i + 1).map((b) => [a, b]));

test('twelve series each have their own colour, shape and dash', () => {
  for (const list of [SERIES_COLOURS, SERIES_SHAPES, SERIES_DASHES])
    expect(new Set(list.map(String)).size).toBe(12);
});

test('every colour stands out from white', () => {
  expect(SERIES_COLOURS.filter((colour) => contrastOnWhite(colour) < 3)).toEqual([]);
});

test.each(Object.entries(VISIONS))('colours stay apart with %s vision', (_, vision) => {
  expect(pairs(SERIES_COLOURS).filter(([a, b]) => distance(a, b, vision) < 20)).toEqual([]);
});

test('the first four stay apart in grey', () => {
  expect(pairs(SERIES_COLOURS.slice(0, 4)).filter(([a, b]) => Math.abs(lab(a)[0] - lab(b)[0]) < 10)).toEqual(
    [],
  );
});
