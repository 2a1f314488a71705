import { expect, test } from 'vitest';
import { lab } from '../../testing/colour.ts';
import { SERIES_COLOURS } from './palette.ts';
import { DARK_BACKGROUND, inTheme, recolour } from './recolour.ts';
import { INK, MUTED_INK, TROUBLE } from './theme.ts';

test('in the dark, text and marks are far lighter than the ground', () => {
  const lift = (colour) => lab(recolour(colour, 'dark'))[0] - lab(DARK_BACKGROUND)[0];
  expect([INK, MUTED_INK, TROUBLE, ...SERIES_COLOURS].filter((colour) => lift(colour) < 40)).toEqual([]);
});

test("print is grey, and a user's text that looks like a colour stays as it is", () => {
  const spec = { mark: { color: '#ff0000' }, values: [{ text: '#ff0000', fill: 'none' }] };
  expect(inTheme(spec, 'print')).toEqual({ ...spec, mark: { color: '#4c4c4c' } });
});
