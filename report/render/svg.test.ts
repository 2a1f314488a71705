import { expect, test } from 'vitest';
import { drawPng } from './png.ts';
import { drawSvg } from './svg.ts';

const draw = (name, id = 'one', x = 1) =>
  drawSvg(
    {
      data: { values: [{ name, x }] },
      mark: { type: 'point', clip: true },
      encoding: {
        x: { field: 'x', type: 'quantitative', scale: { domain: [0, 2] } },
        y: { field: 'name' },
        tooltip: [{ field: 'name' }, { field: 'x' }],
      },
    },
    { id, title: name, description: name },
  );

test('output repeats exactly, with ids of its own', async () => {
  expect(await draw('a')).toEqual(await draw('a'));
  expect((await draw('a', 'two')).inline).toMatch(/url\(#figure-two-0\).*id="figure-two-0"/);
});

test('names stay text, in labels and tooltips', async () => {
  const { inline, standalone } = await draw('</script> id="x" {{x}} $& \\\u0001');
  for (const svg of [inline, standalone]) {
    expect(svg).toContain('>&lt;/script&gt; id="x" {{x}} $&amp; \\</text>');
    expect(svg).not.toMatch(/<\/script|\p{Cc}/u);
  }
  expect(inline).toContain('data-tip="name: &lt;/script&gt; id=&quot;x&quot; {{x}} $&amp; \\&#xA;x: 1"');
});

test('the standalone file needs a font only for scripts that ours lacks', async () => {
  expect((await draw('محاولة')).standalone).not.toContain('font-family');
  expect((await draw('Привет')).standalone).toContain('font-family');
});

test('the PNG is twice the size and shows the text', async () => {
  const [a, b] = [await draw('1'), await draw('2')];
  const png = await drawPng(a.standalone);
  expect([png.readUInt32BE(16), b.width]).toEqual([a.width * 2, a.width]);
  expect(png.equals(await drawPng(b.standalone))).toBe(false);
});

test('a PNG survives marks far off the canvas', async () => {
  expect((await drawPng((await draw('a', 'one', 1e4)).standalone)).length).toBeGreaterThan(0);
});
