import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { tidegauge } from '../../cli/testing/command.ts';
import { lacksChromium, launchChromium } from '../../engine/testing/browser.ts';
import { lacksFirefox, launchFirefox } from '../page/testing/firefox.ts';
import { fragmentOf } from './page/link.ts';

const HOSTILE = '</script><img src=x onerror=alert(1)><!--';
const OWN = {
  name: "it's & mine",
  question: HOSTILE,
  runs: 3,
  provider: { concurrency: 2, apiKey: 'a-secret-key' },
  workload: { herd: 4 },
  arms: { plain: { label: HOSTILE, retry: {} }, gated: { gate: 2 } },
};
const DONE = '#results[aria-busy=false]';

let cwd: string;
let url: string;
beforeAll(async () => {
  cwd = mkdtempSync(join(tmpdir(), 'tidegauge-playground-'));
  writeFileSync(join(cwd, 'own.json'), JSON.stringify(OWN));
  const { stdout } = await tidegauge(['playground', 'gate', 'own.json', 'failover', '--json'], { cwd });
  url = pathToFileURL(join(cwd, JSON.parse(stdout).file)).href;
});
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

/** Runs a command that the page shows, none of whose words is quoted, and gives its runs.csv. */
async function csvOf(command: string): Promise<string> {
  const flags = ['--out', 'out', '--force', '--no-figures', '--workers', '1'];
  const { status, stderr } = await tidegauge([...command.split(' ').slice(1), ...flags], { cwd });
  expect(status, stderr).toBe(0);
  return readFileSync(join(cwd, 'out/gate/runs.csv'), 'utf8');
}

test('the file holds no API key', () => {
  const text = readFileSync(new URL(url), 'utf8');
  expect(text).toContain('onerror=alert(1)');
  expect(text).not.toContain('a-secret-key');
});

test('a bad scenario, a repeated name and an --out that is no page are refused', async () => {
  const scenario = 'workload: { herd: 2 }\narms: { a: {} }\n';
  writeFileSync(join(cwd, 'gate.yaml'), scenario);
  writeFileSync(join(cwd, 'bad.yaml'), scenario.replace('herd', 'hurd'));
  const refusal = async (...args) => {
    const { status, stderr } = await tidegauge(['playground', ...args], { cwd });
    expect(status).toBe(2);
    return stderr;
  };
  expect(await refusal('bad.yaml')).toMatch(/bad\.yaml:1:.*"herd"/);
  expect(await refusal('gate', 'gate.yaml')).toContain('Two experiments are named "gate"');
  expect(await refusal('--out', 'gate.yaml')).toContain('ends in .html');
  expect(readFileSync(join(cwd, 'gate.yaml'), 'utf8')).toBe(scenario);
});

describe.skipIf(lacksChromium)('in Chromium', () => {
  let browser: Browser;
  let page: Page;
  const trouble = [];
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage({ offline: true, reducedMotion: 'reduce' });
    page.setDefaultTimeout(60_000);
    page.on(
      'request',
      (request) =>
        /^(blob|data):/.test(request.url()) || request.url().startsWith(url) || trouble.push(request.url()),
    );
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('dialog', (dialog) => trouble.push(dialog.message()));
    await page.goto(`${url}#set=runs%3D5`);
    await page.waitForSelector(DONE);
  });
  afterEach(() => expect(trouble.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  const text = (selector) =>
    page.textContent(selector).then((found) => found.replace(/\p{Bidi_Control}/gu, ''));
  /** Does what makes the page run again, and waits for `until`. */
  async function after(action, until = DONE) {
    await page.evaluate(() => {
      document.querySelector('#results').ariaBusy = 'true';
    });
    await action();
    await page.waitForSelector(until);
  }
  const follow = (fragment, until) =>
    after(() => page.evaluate((hash) => location.assign(`#${hash}`), fragment), until);
  const edit = (yaml, until) => after(() => page.fill('textarea', yaml), until);
  async function saved(name) {
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name }).first().click(),
    ]);
    return readFileSync(await file.path(), 'utf8');
  }

  test('controls move by keyboard, and give the numbers of the command that the page shows', async () => {
    await after(() => page.getByLabel('Time for each token').press('ArrowRight'));
    await after(() => page.getByRole('slider', { name: 'Gate' }).press('ArrowLeft'));
    const command = await text('#command');
    expect(command).toBe(
      'tidegauge run gate --set runs=5 --set provider.tokenDelay=100ms --set arms.gate.gate=2',
    );
    // Ten waves of two, each of 13 tokens at 100 ms.
    expect(await text('.arm:nth-child(2) .over')).toBe('over after 13 s');
    expect(await text('#results table')).toContain('13 s');
    expect(await saved('Download the runs')).toBe(await csvOf(command));
  });

  test('a client tells the story that explain does', async () => {
    await page.locator('.clients button').first().press('End');
    await page.keyboard.press('Enter');
    await page.waitForSelector('.story td');
    const cells = await page.locator('.story td').allTextContents();
    const { stdout } = await tidegauge(
      ['explain', 'out', 'gate', '--arm', 'retry', '--run', '1', '--job', '20'],
      { cwd },
    );
    expect(cells).toContain('attempt 1: 429');
    for (const cell of cells) expect(stdout).toContain(cell);
    await page.keyboard.press('Escape');
    expect(await page.evaluate(() => document.activeElement.title)).toContain('20');
  });

  test('with reduced motion a run waits at its end, and can be scrubbed and played', async () => {
    expect(await text('.play')).toBe('Play');
    await page.getByLabel('Time', { exact: true }).fill('10');
    expect(await text('.arm:nth-child(2) .counts')).toMatch(/waiting18.*receiving2/);
    await page.getByLabel('Speed').selectOption('1000');
    await page.click('.play');
    await page.waitForSelector('.arm:nth-child(2):not(.unfinished)');
    expect(await page.locator('.arm:nth-child(2) .clients [data-mark=completed]').count()).toBe(20);
  });

  test('one click returns to the published settings, and the link brings the others back', async () => {
    const fragment = await page.evaluate(() => location.hash.slice(1));
    await after(() => page.getByRole('button', { name: 'Back to the published' }).click());
    expect(await text('#command')).toBe('tidegauge run gate');
    expect(await text('.claims')).toContain('Published: 883 ms');
    await follow(fragment);
    expect(await page.getByRole('slider', { name: 'Gate' }).getAttribute('aria-valuetext')).toBe('2');
    expect(await text('#results table')).toContain('13 s');
  });

  test('the YAML is checked by the command’s rules, and an edit is run, linked and downloaded', async () => {
    await page.click('#editor summary');
    const yaml =
      'runs: 4\nseed: 7\nworkload: { poisson: { perSecond: 9, for: 2s } }\nprovider: { concurrency: 2 }\narms: { a: { retry: {} } }\n';
    const slip = yaml.replace('retry', 'retyr');
    writeFileSync(join(cwd, 'gate.yaml'), slip);
    await edit(slip, '#problem .warning');
    expect((await tidegauge(['run', 'gate.yaml'], { cwd })).stderr).toContain(await text('#problem'));
    expect(await page.isVisible('#results')).toBe(false);

    await edit(yaml);
    writeFileSync(join(cwd, 'gate.yaml'), await saved('Download the scenario'));
    expect(await saved('Download the runs')).toBe(await csvOf(await text('#command')));
    const fragment = await page.evaluate(() => location.hash.slice(1));
    await follow('set=runs%3D1', '#command:has-text("runs=1")');
    await follow(fragment);
    expect(await page.inputValue('textarea')).toBe(yaml);
  });

  test('no click, link or reload loses what was typed', async () => {
    const yaml = 'question: Pasted\nruns: 1\nworkload: { herd: 3 }\narms: { a: {} }\n';
    await edit(yaml);
    expect(await text('h2')).toBe('Pasted');
    expect(await text('.numbers')).toBe('1\n2\n3\n4\n5');
    for (const leave of [
      () => page.getByRole('button', { name: 'Back to the published' }).click(),
      () => page.getByLabel('Experiment').selectOption(OWN.name),
    ]) {
      await leave();
      expect(await page.inputValue('textarea')).not.toBe(yaml);
      await after(() => page.locator('#drafts button').first().click());
      expect(await page.inputValue('textarea')).toBe(yaml);
    }
    await page.fill('textarea', `${yaml}half: {`);
    await page.reload();
    await page.waitForSelector(DONE);
    await after(() => page.locator('#drafts button').first().click(), '#problem .warning');
    expect(await page.inputValue('textarea')).toBe(`${yaml}half: {`);
  });

  test('a change of language during a typo keeps the text and the controls, and words the error', async () => {
    await page.click('#language');
    await page.waitForSelector('[dir=rtl] main:has(.control) #problem .warning');
    expect(await text('#problem')).toContain('السطر 5');
    expect(await page.isVisible('textarea')).toBe(true);
    expect(await page.inputValue('textarea')).toContain('half: {');
    await page.click('#language');
  });

  test.each([
    ['workload: { herd: 60000 }\narms: { a: {} }', 'too large for a page'],
    ['workload: { trace: { file: log.csv } }\narms: { a: {} }', 'needs Node'],
  ])('what a page cannot run gets the command: %#', async (yaml, reason) => {
    await edit(yaml, `#problem :text("${reason}")`);
    expect(await text('#problem pre')).toBe('tidegauge run gate.yaml');
  });

  test('a new change cancels the old work', async () => {
    await follow('set=runs%3D5000', '#status:has-text("so far")');
    // The virtual clock steps by messages, so a worker that posts none has no run going.
    const [worker] = page.workers();
    await worker.evaluate(() => {
      const { postMessage } = MessagePort.prototype;
      globalThis.steps = 0;
      MessagePort.prototype.postMessage = function (...given) {
        globalThis.steps++;
        postMessage.apply(this, given);
      };
    });
    /** Counts over turns of the worker's event loop, which a run would share however slow the machine. */
    const countSteps = () =>
      worker.evaluate(async () => {
        const before = globalThis.steps;
        for (let turn = 0; turn < 20; turn++) await new Promise((resolve) => setTimeout(resolve, 5));
        return globalThis.steps - before;
      });
    expect(await countSteps()).toBeGreaterThan(0);
    await follow('set=runs%3D2');
    expect(await text('#status')).toBe('Runs of each arm: 2, simulated.');
    expect(await countSteps()).toBe(0);
  });

  test.each([
    ['damaged', 'yaml=eJzLSM'],
    ['damaged', `set=${encodeURIComponent(`${HOSTILE}=1`)}`],
    ['too large', `set=${'a'.repeat(70_000)}`],
  ])('a link that is %s gives a message and the defaults: %#', async (reason, fragment) => {
    await follow('set=runs%3D1', '#command:has-text("runs=1")');
    await follow(fragment, 'main:has(#notice .warning) #command:text-is("tidegauge run gate")');
    expect(await text('#notice')).toContain(`This link is ${reason}`);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('Setting and Run go into the link and outlast a control, whose arm and heading stay true', async () => {
    await follow('set=runs%3D2&set=workload.herd%3D7');
    // Between the stops for 5 and for 10.
    expect(await page.getByRole('slider', { name: 'Clients' }).inputValue()).toBe('2');
    await page.getByLabel('Setting').selectOption({ index: 1 });
    await page.getByRole('spinbutton').press('ArrowUp');
    await page.waitForURL(/&at=provider.tokenDelay.*&run=2$/);
    await after(() => page.getByRole('slider', { name: 'Gate' }).press('ArrowLeft'));
    await page.waitForURL(/gate%3D2/);
    const shown = () =>
      page.$$eval('.transport :is(select, [type=number]), .arm .over', (all) =>
        all.map((each) => each.selectedIndex ?? each.value ?? each.textContent),
      );
    const before = await shown();
    expect(before.slice(1, 3)).toEqual(['2', 1]);
    expect(await text('.arm:nth-child(2) h4')).toBe('Gate of 2');
    expect(await text('#results table')).toContain('Gate of 2');
    expect(await text('h2')).toContain('a gate of 2');
    await page.reload();
    await page.waitForSelector(DONE);
    expect(await shown()).toEqual(before);
  });

  test('on a phone the failover is in sight, with its fault, its classes and marks to tap', async () => {
    const desktop = page.viewportSize();
    await page.setViewportSize({ width: 390, height: 760 });
    await follow('name=failover&lang=ar&set=runs%3D1', '[dir=rtl] .class');
    await page.reload();
    await page.waitForSelector(DONE);
    await page.evaluate(() => scrollTo(0, 0));
    const [mark, controls] = await Promise.all(
      ['.clients button', 'aside'].map((each) => page.locator(each).first().boundingBox()),
    );
    expect(mark.width).toBeGreaterThanOrEqual(24);
    expect(mark.y + 4 * mark.height).toBeLessThan(controls.y);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect(await text('.faults')).toBe('يردّ المزوّد «main» بالخطأ 503، من 5 s فصاعدًا');
    expect(await page.locator('.phone-hint:visible').count()).toBe(2);
    expect(await page.getAttribute('#control-0', 'aria-valuetext')).toMatch(/^\P{N}*15\P{N}*$/u);
    expect(await page.locator('.track .band').count()).toBe(1);
    expect(await page.locator('.arm:first-child h5').count()).toBe(2);
    await page.locator('.unluckiest').last().click();
    await page.waitForSelector('.story td');
    expect(await text('.story')).toContain('رُفضت لعطل لدى المزوّد');
    expect(await page.isVisible('.arm:last-child .chosen')).toBe(true);
    await page.setViewportSize(desktop);
  });

  test('names stay text, in Arabic too', async () => {
    await follow(
      new URLSearchParams({ name: OWN.name, lang: 'ar' }).toString(),
      `[dir=rtl] ${DONE} figure svg`,
    );
    for (const place of ['h2', '.arm h4', '#results table']) expect(await text(place)).toContain(HOSTILE);
    expect(await text('#command')).toBe(`tidegauge run 'it'\\''s & mine.yaml'`);
    expect(await text('header')).toContain('نموذجٌ لغوي');
    expect(await page.locator('img').count()).toBe(0);
    const parts = await page.evaluate(
      (svg) =>
        [...new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('*')].map(
          ({ tagName }) => tagName,
        ),
      await saved('تنزيل الشكل'),
    );
    expect(parts).toContain('text');
    expect(parts.filter((tag) => /parsererror|img|script/.test(tag))).toEqual([]);
  });
});

test.skipIf(lacksFirefox)(
  'in Firefox, a link and a control give the command’s numbers and a figure',
  async () => {
    const browser = await launchFirefox(cwd);
    try {
      const [page] = await browser.pages();
      page.setDefaultTimeout(100_000);
      await page.goto(`${url}#set=runs%3D5&run=3`);
      await page.waitForSelector(DONE);
      await page.focus('#control-0');
      await page.keyboard.press('ArrowRight');
      await page.waitForSelector(`${DONE} figure:not(.stale) svg`);
      const command = await page.$eval('#command', ({ textContent }) => textContent);
      expect(command).toBe('tidegauge run gate --set runs=5 --set workload.herd=30');
      await page.$eval('.buttons button:last-child', (button) => button.click());
      const wanted = await csvOf(command);
      await expect
        .poll(() => readFileSync(join(cwd, 'gate-runs.csv'), 'utf8'), { timeout: 30_000 })
        .toBe(wanted);
      expect(await page.evaluate(() => location.hash)).toMatch(/herd%3D30&run=3$/);
      expect(await page.$eval('[type=number]', ({ value }) => value)).toBe('3');

      const yaml = 'question: Linked\nruns: 1\nworkload: { herd: 3 }\narms: { a: {} }\n';
      await page.evaluate(
        (hash) => location.assign(`#${hash}`),
        await fragmentOf({ name: 'gate', settings: [], yaml }, 'en'),
      );
      await page.waitForFunction(() => document.querySelector('#command').textContent.endsWith('.yaml'));
      // Firefox would save it under another name beside an earlier test's file.
      rmSync(join(cwd, 'gate.yaml'), { force: true });
      await page.$eval('#command + .buttons button:nth-child(2)', (button) => button.click());
      await expect.poll(() => readFileSync(join(cwd, 'gate.yaml'), 'utf8'), { timeout: 30_000 }).toBe(yaml);
    } finally {
      await browser.close();
    }
  },
);
