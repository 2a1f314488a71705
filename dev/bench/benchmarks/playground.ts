import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { launchChromium } from '../../../engine/testing/browser.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { finish, TIDEGAUGE } from '../tools/processes.ts';

const ANIMATED_MS = 3000;

export default async function playground({ scratch, rounds = 5 }: Setup): Promise<Result> {
  const file = join(scratch, 'playground.html');
  await finish([TIDEGAUGE, 'playground', '--out', file]);
  const ready: number[] = [];
  const first: number[] = [];
  const all: number[] = [];
  const frames: number[] = [];
  const browser = await launchChromium();
  try {
    for (let round = 0; round < rounds; round++) {
      const page = await browser.newPage({ offline: true });
      await page.addInitScript(noteMoments);
      await page.goto(`${pathToFileURL(file)}#name=herd-100`);
      await settled(page);
      ready.push(await page.evaluate<number>('moments.replay'));

      await page.getByLabel('Provider’s slots').press('ArrowRight');
      await settled(page);
      first.push(await page.evaluate<number>('moments.replay - moments.input'));
      all.push(await page.evaluate<number>('moments.whole - moments.input'));

      await page.getByLabel('Time', { exact: true }).fill('0');
      await page.getByRole('button', { name: 'Play' }).click();
      frames.push(await page.evaluate<number>(framesASecond));
      await page.close();
    }
  } finally {
    await browser.close();
  }
  return {
    work: 'the playground of every built-in experiment in Chromium, opened at herd-100 and then given a fourth slot',
    readings: [
      { label: 'size', unit: 'MB', values: [(await stat(file)).size / 1e6], target: { max: 3 } },
      { label: 'from opening to the first run', unit: 'ms', values: ready, target: { max: 1500 } },
      { label: 'from the change to the first run', unit: 'ms', values: first, target: { max: 200 } },
      { label: 'from the change to all 30 runs', unit: 'ms', values: all, target: { max: 2000 } },
      // The screen gives 60, and a count of frames can be one short.
      { label: 'frames, with 100 clients in each arm', unit: '/s', values: frames, target: { min: 59.5 } },
    ],
  };
}

function settled(page: Page): Promise<unknown> {
  const isDrawn = "document.querySelectorAll('[aria-busy=false] figure:not(.stale)').length === 3";
  return page.waitForFunction(isDrawn, undefined, { polling: 250, timeout: 120_000 });
}

/** By the page's own clock. A run counts as shown at the frame that follows it. */
const noteMoments = `
  window.moments = {};
  addEventListener('input', () => (moments.input = performance.now()), true);
  const note = (name) => requestAnimationFrame(() => (moments[name] = performance.now()));
  new MutationObserver((changes) => {
    for (const { target } of changes) {
      if (target.className === 'arms') note('replay');
      if (target.ariaBusy === 'false') note('whole');
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
`;

const framesASecond = `new Promise((resolve) => requestAnimationFrame((start) => {
  let frames = 0;
  const count = (now) => {
    frames++;
    if (now - start < ${ANIMATED_MS}) requestAnimationFrame(count);
    else resolve((1000 * frames) / (now - start));
  };
  requestAnimationFrame(count);
}))`;
