import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { drawPng } from './png.ts';

function chunkOf(png, type) {
  const at = png.indexOf(type);
  return png.subarray(at + 4, at + 4 + png.readUInt32BE(at - 4));
}

test('a PNG is twice the size of its SVG, and keeps a flat colour exact beside thousands of others', async () => {
  const speckles = Array.from({ length: 2000 }, (_, index) => {
    const colour = ((index * 7919) % 0x1000000).toString(16).padStart(6, '0');
    return `<rect x="${50 + (index % 50)}" y="${Math.floor(index / 50)}" width="1" height="1" fill="#${colour}"/>`;
  });
  const png = await drawPng(
    `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="40"><rect width="50" height="40" fill="#0b56b1"/>${speckles.join('')}</svg>`,
  );
  const header = chunkOf(png, 'IHDR');
  expect([header.readUInt32BE(0), header.readUInt32BE(4)]).toEqual([200, 80]);
  // A row starts with its filter's byte, and no filter alters the first pixel of the first row.
  const rows = inflateSync(chunkOf(png, 'IDAT'));
  expect(rows.toString('hex', 1, 4)).toBe('0b56b1');
});
