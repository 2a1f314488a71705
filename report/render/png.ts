import { promisify } from 'node:util';
import { crc32, deflate } from 'node:zlib';
import { renderAsync } from '@resvg/resvg-js';
import { FONT_FAMILY, FONT_FILES } from './fonts.ts';
import { indexColours } from './indexed-colour.ts';
import { SEARCHABLE_TEXT } from './outline.ts';

const PIXELS_PER_POINT = 2;
const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const EIGHT_BIT_INDEXED = [8, 3, 0, 0, 0];
/** One large chunk lets zlib finish without waiting on the busy main thread. */
const DEFLATE_OPTIONS = { level: 6, chunkSize: 1 << 20 };

/** Rasterises a standalone SVG off the main thread: draw the next figure before awaiting this one. */
export async function drawPng(standaloneSvg: string): Promise<Buffer> {
  const svg = anchorClippedGroups(standaloneSvg.replace(SEARCHABLE_TEXT, ''));
  const { pixels, width, height } = await renderAsync(svg, {
    background: 'white',
    fitTo: { mode: 'zoom', value: PIXELS_PER_POINT },
    font: { loadSystemFonts: false, fontFiles: Object.values(FONT_FILES), defaultFontFamily: FONT_FAMILY },
    logLevel: 'off',
  });
  // resvg's own `asPng` blocks the main thread for as long as rasterising took, and makes larger files.
  const { palette, indexes } = indexColours(pixels);
  const data = await promisify(deflate)(scanlines(indexes, height), DEFLATE_OPTIONS);
  const header = Buffer.concat([uint32(width), uint32(height), Buffer.from(EIGHT_BIT_INDEXED)]);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', header),
    chunk('PLTE', palette),
    chunk('IDAT', data),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** Each row after a zero for "no filter", which suits flat colour best. */
function scanlines(pixels: Uint8Array, height: number): Buffer {
  const rowBytes = pixels.length / height;
  const rows = Buffer.alloc(pixels.length + height);
  for (let row = 0; row < height; row++) {
    rows.set(pixels.subarray(row * rowBytes, (row + 1) * rowBytes), row * (rowBytes + 1) + 1);
  }
  return rows;
}

/** resvg aborts the whole process on a clipped group that lies wholly off the canvas. */
function anchorClippedGroups(svg: string): string {
  return svg.replace(
    /<g clip-path="[^"]*">/g,
    '$&<rect width="1" height="1" fill="white" fill-opacity="0"/>',
  );
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
