import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { lacksChromium, launchChromium } from '../../engine/testing/browser.ts';
import { writeReport } from '../report.ts';
import { resultsOf } from '../testing/folders.ts';
import { lacksFirefox, launchFirefox } from './testing/firefox.ts';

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
  expect: [{ metric: 'failed', max: 5 }],
  figures: [{ name: 'runs', form: 'runs', metrics: ['completed'] }],
};

let dir: string;
beforeAll(async () => {
  dir = await resultsOf(['streaming', awkward], ['--runs', '3']);
  await writeReport(dir, 'en');
  await writeReport(dir, 'ar');
});

/** A copy that is far from its folder, as a page sent by mail would be. */
function sentAlone(name) {
  const alone = join(scratch(), name);
  copyFileSync(join(dir, name), alone);
  return pathToFileURL(alone).href;
}

async function expectDownloads(download) {
  const saved = (path) => readFileSync(join(dir, 'streaming', path));
  expect((await download('streaming-words.svg')).equals(saved('figures/words.svg'))).toBe(true);
  expect((await download('streaming-runs.csv')).equals(saved('runs.csv'))).toBe(true);
  const signatureAndSize = (png) => png.toString('hex', 0, 24);
  expect(signatureAndSize(await download('streaming-words.png'))).toBe(
    signatureAndSize(saved('figures/words.png')),
  );
}

test.skipIf(lacksFirefox)('the page in Firefox gives its figures and tables for download', async () => {
  const folder = scratch();
  const browser = await launchFirefox(folder);
  try {
    const page = await browser.newPage();
    await page.goto(sentAlone('index.html'));
    await page.click('.more > summary');
    await expectDownloads(async (name) => {
      await page.click(`[download="${name}"]`);
      // The file is empty until its download is whole.
      const size = () => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
      await expect.poll(size, { timeout: 60_000 }).toBeGreaterThan(0);
      return readFileSync(join(folder, name));
    });
  } finally {
    await browser.close();
  }
});

describe.skipIf(lacksChromium)('the page in Chromium', () => {
  let browser: Browser;
  // One tab serves every test, since each new one starts processes.
  let page: Page;
  let url: string;
  const problems = [];

  beforeAll(async () => {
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

  async function open(name, width = 1200) {
    url = sentAlone(name);
    await page.setViewportSize({ width, height: 800 });
    await page.goto(url);
  }

  test("opens with a user's answer, and a mark has a tooltip by pointer and by keyboard", async () => {
    await open('index.html');
    expect(await page.locator('.experiment').first().locator('.answer.caution p').allTextContents()).toEqual(
      expect.arrayContaining([expect.stringMatching(/^Jobs not completed: 66.7% with /)]),
    );
    expect(await page.locator('.checks .verdict').allTextContents()).toEqual(['Met', 'Met']);
    expect(await page.locator('td small').allTextContents()).toContain('too few runs');

    const tip = page.locator('#tip');
    const median = page.locator('[data-median]').first();
    await page.locator('.drawing').first().press('ArrowRight');
    expect(await tip.textContent()).toBe(await median.getAttribute('data-tip'));
    await page.keyboard.press('Escape');
    expect(await tip.isVisible()).toBe(false);
    await median.dispatchEvent('pointermove');
    expect(await tip.isVisible()).toBe(true);
  });

  test('folds the details of a built-in away, and links each claim to a figure', async () => {
    await open('index.html');
    const lesson = page.locator('#experiment-streaming');
    expect(await lesson.locator('figure:visible').count()).toBe(1);
    expect(await lesson.locator('.answer').textContent()).toContain('first word after 60 ms, not 780 ms');
    const tally = await page.$$eval('.tally tbody tr', (rows) =>
      rows.map((row) => [...row.querySelectorAll('td')].map((cell) => Number(cell.textContent))),
    );
    expect(tally.length).toBeGreaterThan(0);
    for (const [one, two, three, ...total] of tally) expect(total).toEqual([one + two + three]);
    const targets = await page.$$eval('.claims a', (links) =>
      links.map((link) => document.getElementById(link.hash.slice(1))?.tagName),
    );
    expect(new Set(targets)).toEqual(new Set(['FIGURE']));
  });

  test('follows a dark setting, in its figures too, and prints in black', async () => {
    await open('index.html');
    const colours = async (media) => {
      await page.emulateMedia(media);
      return page.evaluate(() => [
        getComputedStyle(document.body).color,
        getComputedStyle(document.querySelector('.drawing text, .drawing use')).fill,
      ]);
    };
    const dark = await colours({ colorScheme: 'dark' });
    const printed = await colours({ colorScheme: 'dark', media: 'print' });
    const light = await colours({ colorScheme: 'light', media: 'screen' });
    expect(printed).toEqual(light);
    expect(dark.filter((colour, index) => colour === light[index])).toEqual([]);
  });

  test('goes to its other language from the folder, and without the folder stays and says why', async () => {
    await open('index.html');
    for (const [link, reason] of [
      ['.language', '--lang ar'],
      ['[download$="attempts.csv"]', 'result folder'],
    ]) {
      await page.locator(link).first().click();
      await page.locator('#tip', { hasText: reason }).waitFor();
      expect(page.url()).toBe(url);
    }
    await page.goto(pathToFileURL(join(dir, 'index.html')).href);
    await page.locator('.language').click();
    await page.waitForURL(/index\.ar\.html$/);
    // It looked for its own files, and for nothing else.
    expect(problems.splice(0).filter((each) => !/^file:|ERR_FILE_NOT_FOUND/.test(each))).toEqual([]);
  });

  test('has no English sentence in Arabic, and breaks no name', async () => {
    await open('index.ar.html');
    const texts = await page
      .locator('.answer p, .warning, .note, .checks li, .cause, h2, h4')
      .allTextContents();
    expect(texts.filter((text) => /[a-z]{2,} [a-z]{2,} [a-z]{2,}/i.test(text))).toEqual([]);
    const envelope = await page.locator('.experiment').first().locator('table').last().textContent();
    expect(envelope).not.toMatch(/item|position|capacity|whenFull|fail-newest|owner/);
    expect(await page.locator('.warning .whole').allTextContents()).toContain('--runs');
  });

  test('gives its figures and tables for download, without the folder', async () => {
    await open('index.html');
    await page.locator('.more > summary').click();
    await expectDownloads(async (name) => {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        page.locator(`[download="${name}"]`).click(),
      ]);
      return readFileSync(await file.path());
    });
  });

  test("keeps a user's names as text, in the page, the SVG and the command", async () => {
    await open('index.html');
    const section = page.locator('.experiment').first();
    expect([await page.title(), await page.locator('img').count()]).toEqual(['Tidegauge report', 0]);
    expect(await section.locator('h3').textContent()).toContain(MARKUP);
    const envelope = await section.locator('table').last().locator('tbody tr > *').allTextContents();
    expect(envelope).toEqual([
      '=SUM(1,2)',
      '429',
      expect.stringMatching(/^queue /),
      'item, position',
      expect.stringContaining(MARKUP),
    ]);

    await page.locator('nav a').first().click();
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
    expect(/\p{Script=Arabic}/u.test(await page.locator('.cause').first().textContent())).toBe(isRtl);
    const drawing = page.locator('.drawing').first();
    expect((await drawing.locator('svg').boundingBox()).width).toBeGreaterThan(700);
    const hidden = () => drawing.evaluate((each) => each.scrollWidth - each.clientWidth - each.scrollLeft);
    await drawing.press('End');
    expect(await hidden()).toBeLessThan(1);
    await drawing.press('Home');
    expect(await hidden()).toBeGreaterThan(300);
    await page.locator('.fit').click();
    expect(await hidden()).toBe(0);
  });
});
