/**
 * A figure is a few flat colours and their blends at edges. Indexed, its PNG is under half the size, and
 * the flat colours stay exact.
 */

const MOST_COLOURS = 256;
/** Colours that agree in these bits are too alike to need two entries. */
const DISTINCT_BITS = 0xf8f8f8;

/** `rgba` is opaque. The palette has three bytes an entry. */
export function indexColours(rgba: Buffer): { palette: Buffer; indexes: Uint8Array } {
  const pixels = new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
  const counts = new Map<number, number>();
  forEachStretch(pixels, (colour, from, to) => counts.set(colour, (counts.get(colour) ?? 0) + to - from));

  const commonest = new Map<number, number>();
  for (const [colour] of [...counts].sort(([, a], [, b]) => b - a)) {
    const kind = colour & DISTINCT_BITS;
    if (commonest.size < MOST_COLOURS && !commonest.has(kind)) commonest.set(kind, colour);
  }
  const palette = [...commonest.values()].map(channelsOf);
  const entries = new Map([...counts.keys()].map((colour) => [colour, nearest(palette, channelsOf(colour))]));
  const indexes = new Uint8Array(pixels.length);
  forEachStretch(pixels, (colour, from, to) => indexes.fill(entries.get(colour) as number, from, to));
  return { palette: Buffer.from(palette.flat()), indexes };
}

function forEachStretch(pixels: Int32Array, visit: (colour: number, from: number, to: number) => void): void {
  for (let from = 0, to = 0; from < pixels.length; from = to) {
    const colour = pixels[from] as number;
    while (to < pixels.length && pixels[to] === colour) to++;
    visit(colour, from, to);
  }
}

type Channels = [number, number, number];

function channelsOf(colour: number): Channels {
  return [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255];
}

function nearest(palette: Channels[], [red, green, blue]: Channels): number {
  const distances = palette.map(
    (entry) => (entry[0] - red) ** 2 + (entry[1] - green) ** 2 + (entry[2] - blue) ** 2,
  );
  return distances.indexOf(Math.min(...distances));
}
