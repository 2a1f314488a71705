// Figures are designed in the light theme. The others are worked out from its colours.

import type { Theme } from '../../../engine/results/figure.ts';

export const DARK_BACKGROUND = '#14181d';
const COLOUR = /^(#[0-9a-f]{6}|white)$/;
const COLOUR_KEY = /^(fill|stroke|background)$|color$/i;
/** Lifts the middle tones, which would be dim on a dark ground if lightness were only turned over. */
const DARK_GAMMA = 0.8;

export function recolour(colour: string, theme: Theme): string {
  if (theme === 'light' || !COLOUR.test(colour)) return colour;
  const channels = channelsOf(colour);
  const luma = lumaOf(channels);
  if (theme === 'print') return hex([luma, luma, luma]);
  if (luma > 0.999) return DARK_BACKGROUND;
  // Adding the same to each channel keeps the hue.
  const ground = lumaOf(channelsOf(DARK_BACKGROUND));
  const wanted = ground + (1 - ground) * (1 - luma) ** DARK_GAMMA;
  return hex(channels.map((channel) => channel + wanted - luma));
}

/** A copy of a specification. A user's text travels under other keys, so it is never taken for a colour. */
export function inTheme<T>(spec: T, theme: Theme): T {
  if (theme === 'light') return spec;
  return JSON.parse(JSON.stringify(spec), (key, value) =>
    typeof value === 'string' && COLOUR_KEY.test(key) ? recolour(value, theme) : value,
  );
}

function channelsOf(colour: string): number[] {
  if (colour === 'white') return [1, 1, 1];
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);
}

function lumaOf([red = 0, green = 0, blue = 0]: number[]): number {
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

function hex(channels: number[]): string {
  const bytes = channels.map((channel) => Math.round(255 * Math.min(1, Math.max(0, channel))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
