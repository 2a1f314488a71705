import { buffer } from 'node:stream/consumers';
import { SEARCHABLE_TEXT } from './outline.ts';
import type { Drawing } from './svg.ts';

/** One page of vectors, the size of the figure. Its text is outlines, as in the SVG, so it needs no font. */
export async function drawPdf({ standalone, width, height }: Drawing, title: string): Promise<Buffer> {
  const [{ default: PdfDocument }, { default: drawSvg }] = await Promise.all([
    import('pdfkit'),
    import('svg-to-pdfkit'),
  ]);
  // A fixed date lets the same figure give the same bytes.
  const document = new PdfDocument({
    size: [width, height],
    info: { Title: title, CreationDate: new Date(0) },
  });
  drawSvg(document, standalone.replace(SEARCHABLE_TEXT, ''), 0, 0, { assumePt: true });
  document.end();
  return buffer(document);
}
