/**
 * A figure is a few flat colours and their blends at edges. Indexed, its PNG is under half the size, and
 * the flat colours stay exact.
 */

const MOST_COLOURS = 256;
const SHADES = 1 << 15;

/** `rgba` is opaque. The palette has three bytes an entry. */
export function indexColours(rgba: Buffer): { palette: Buffer; indexes: Uint8Array } {
  const pixels = new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
  const counts = new Uint32Array(SHADES);
  // A shade is drawn as whichever of its colours runs longest, which is the flat one if it has any.
  const [colours, longest] = [new Int32Array(SHADES), new Uint32Array(SHADES)];
  for (let from = 0, to = 0; from < pixels.length; from = to) {
    const colour = pixels[from] as number;
    while (to < pixels.length && pixels[to] === colour) to++;
    const shade = shadeOf(colour);
    counts[shade] = (counts[shade] as number) + to - from;
    if (to - from <= (longest[shade] as number)) continue;
    longest[shade] = to - from;
    colours[shade] = colour;
  }

  const used = [...counts.keys()]
    .filter((shade) => counts[shade])
    .sort((a, b) => (counts[b] as number) - (counts[a] as number));
  const palette = used.slice(0, MOST_COLOURS).map((shade) => channelsOf(colours[shade] as number));
  const entries = new Uint8Array(SHADES);
  for (const shade of used) entries[shade] = nearest(palette, channelsOf(colours[shade] as number));
  const indexes = new Uint8Array(pixels.length);
  for (let at = 0; at < pixels.length; at++) indexes[at] = entries[shadeOf(pixels[at] as number)] as number;
  return { palette: Buffer.from(palette.flat()), indexes };
}

/** The top five bits of each channel. Colours that share them are too alike to need two entries. */
function shadeOf(colour: number): number {
  return ((colour >> 3) & 0x1f) | ((colour >> 6) & 0x3e0) | ((colour >> 9) & 0x7c00);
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
