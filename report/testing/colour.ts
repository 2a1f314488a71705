/** Colour as readers see it, for testing palettes. */

type Triple = number[];

/** On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity. */
export const VISIONS = {
  normal: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  protanopia: [
    [0.152286, 1.052583, -0.204868],
    [0.114503, 0.786281, 0.099216],
    [-0.003882, -0.048116, 1.051998],
  ],
  deuteranopia: [
    [0.367322, 0.860646, -0.227968],
    [0.280085, 0.672501, 0.047413],
    [-0.01182, 0.04294, 0.968881],
  ],
};

/** Linear RGB to XYZ, scaled so that white is (1, 1, 1). */
const TO_XYZ = [
  [0.4339, 0.3762, 0.1899],
  [0.2126, 0.7152, 0.0722],
  [0.0177, 0.1095, 0.8728],
];

const transform = (matrix: Triple[], colour: Triple) =>
  matrix.map((row) =>
    Math.min(
      1,
      Math.max(
        0,
        row.reduce((sum, weight, i) => sum + weight * colour[i], 0),
      ),
    ),
  );

const linearRgb = (hex: string) =>
  [1, 3, 5]
    .map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));

export function lab(hex: string, vision = VISIONS.normal): Triple {
  const [x, y, z] = transform(TO_XYZ, transform(vision, linearRgb(hex))).map((value) =>
    value > 0.008856 ? Math.cbrt(value) : 7.787 * value + 16 / 116,
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

/** CIE76 ΔE, in which about 2 is just noticeable. */
export function distance(a: string, b: string, vision: Triple[]): number {
  const other = lab(b, vision);
  return Math.hypot(...lab(a, vision).map((value, i) => value - other[i]));
}

/** WCAG's ratio. */
export function contrastOnWhite(hex: string): number {
  return 1.05 / (transform(TO_XYZ, linearRgb(hex))[1] + 0.05);
}
