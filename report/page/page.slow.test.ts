import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { lacksChromium, launchChromium } from '../../engine/testing/browser.ts';
import { writeReport } from '../report.ts';
import { resultsOf } from '../testing/folders.ts';

const MARKUP = '</script></svg><img src=x onerror="document.title=1">';
const awkward = {
  name: "it's #1 & $HOME",
  question: MARKUP,
  provider: { concurrency: 1 },
  workload: { herd: 3 },
  arms: {
    [MARKUP]: {},
    '=SUM(1,2)': {
      envelope: {
        signal: [429],
        disposition: { kind: 'queue', capacity: 9, whenFull: 'fail-newest' },
        preserve: ['item', 'position'],
        pending: { location: MARKUP, owner: 'us', alertAfter: '1s' },
      },
    },
  },
  figures: [{ name: 'runs', form: 'runs', metrics: ['completed'] }],
};

describe.skipIf(lacksChromium)('the page in Chromium', () => {
  let dir: string;
  let browser: Browser;
  // One tab serves every test, since each new one starts processes.
  let page: Page;
  let url: string;
  const problems = [];

  beforeAll(async () => {
    dir = await resultsOf(['streaming', awkward], ['--runs', '3']);
    await writeReport(dir, 'en');
    await writeReport(dir, 'ar');
    browser = await launchChromium();
    page = await browser.newPage();
    page.setDefaultTimeout(100_000);
    page.on('console', (message) => problems.push(message.text()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on(
      'request',
      (request) =>
        request.url() === url || /^(data|blob):/.test(request.url()) || problems.push(request.url()),
    );
  });
  afterAll(() => browser?.close());
  afterEach(() => expect(problems.splice(0)).toEqual([]));

  /** Opens a copy that is far from its folder, as a page sent by mail would be. */
  async function open(name, width = 1200) {
    const alone = join(scratch(), name);
    copyFileSync(join(dir, name), alone);
    url = pathToFileURL(alone).href;
    await page.setViewportSize({ width, height: 800 });
    await page.goto(url);
  }

  test('opens with the findings and the claims, and a mark has a tooltip by pointer and by keyboard', async () => {
    await open('index.html');
    expect((await page.locator('h2').allTextContents()).slice(0, 2)).toEqual(['Findings', 'Claims']);
    const cells = await page.locator('.claims tbody tr').first().locator('td').allTextContents();
    expect(cells.slice(1, 5)).toEqual(['791 ms', '780 ms simulated', '780 ms', 'Reproduced']);

    const tip = page.locator('#tip');
    await page.locator('[data-tip="Published: 65 ms"]').hover();
    expect(await tip.innerText()).toBe('Published: 65 ms');
    await page.keyboard.press('Escape');
    expect(await tip.isVisible()).toBe(false);
    await page.locator('.drawing').first().press('ArrowRight');
    expect([await tip.isVisible(), await tip.innerText()]).toEqual([true, 'Published: 791 ms']);
  });

  test('gives its figures and tables for download, without the folder', async () => {
    await open('index.html');
    const download = async (name) => {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        page.locator(`[download="${name}"]`).click(),
      ]);
      return readFileSync(await file.path());
    };
    const saved = (path) => readFileSync(join(dir, 'streaming', path));
    expect((await download('streaming-words.svg')).equals(saved('figures/words.svg'))).toBe(true);
    expect((await download('streaming-runs.csv')).equals(saved('runs.csv'))).toBe(true);
    const signatureAndSize = (png) => png.toString('hex', 0, 24);
    expect(signatureAndSize(await download('streaming-words.png'))).toBe(
      signatureAndSize(saved('figures/words.png')),
    );
  });

  test("keeps a user's names as text, in the page, the SVG and the command", async () => {
    await open('index.html');
    const section = page.locator('.experiment').last();
    expect([await page.title(), await page.locator('img').count()]).toEqual(['Tidegauge report', 0]);
    expect(await section.locator('h2').textContent()).toContain(MARKUP);
    const envelope = await section.locator('table').first().locator('tbody tr > *').allTextContents();
    expect(envelope).toEqual([
      '=SUM(1,2)',
      '429',
      expect.stringMatching(/^queue /),
      'item, position',
      expect.stringContaining(MARKUP),
    ]);

    await page.locator('nav a').last().click();
    expect(await section.evaluate((element) => element.matches(':target'))).toBe(true);
    const svg = readFileSync(join(dir, awkward.name, 'figures/runs.svg'), 'utf8');
    const title = await page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, 'image/svg+xml');
      return parsed.querySelector('parsererror, img') ? 'broken' : parsed.querySelector('title').textContent;
    }, svg);
    expect(title).toContain(MARKUP);
    const command = await section.locator('.command').textContent();
    expect(execFileSync('sh', ['-c', `set -- ${command}; printf %s "$3"`], { encoding: 'utf8' })).toBe(
      `${awkward.name}.json`,
    );
  });

  test.each([
    ['index.html', false],
    ['index.ar.html', true],
  ])('%s fits a phone and runs in its own direction', async (name, isRtl) => {
    await open(name, 360);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const [first, second] = await Promise.all(
      [0, 1].map((index) => page.locator('figure .downloads a').nth(index).boundingBox()),
    );
    expect(first.x > second.x).toBe(isRtl);
    expect(/\p{Script=Arabic}/u.test(await page.locator('.reason-cell').first().textContent())).toBe(isRtl);
    await page.locator('.enlarge').first().click();
    expect((await page.locator('.drawing svg').first().boundingBox()).width).toBeGreaterThan(800);
  });
});
