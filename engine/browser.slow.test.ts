import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BUILT_INS } from '../experiments/index.ts';
import { NODE_LOOP } from '../runner/stages/node-loop.ts';
import { evaluate } from './evaluate.ts';
import { serialExecutor } from './executor.ts';
import { virtualStage } from './run/stage.ts';
import { planOf } from './scenario/plan.ts';
import { sourceOf } from './scenario/source.ts';
import { lacksChromium, launchChromium } from './testing/browser.ts';

const OVER_BYTES = {
  name: 'over bytes, with drawn sizes',
  provider: { splitBytes: 7, limits: { tpm: 2000 }, faults: [{ stream: 'reset', rate: 0.2 }] },
  workload: {
    poisson: { perSecond: 2, for: '20s' },
    outputTokens: { distribution: 'lognormal', mean: 20, sd: 10 },
  },
  arms: { keyed: { dialect: 'anthropic', retry: {}, idempotencyKey: true, timeout: { idle: '1s' } } },
};
const SCENARIOS = [
  ...BUILT_INS.filter(({ name }) => /herd-20|gate|stall|work-classes/.test(name)),
  OVER_BYTES,
];

describe.skipIf(lacksChromium)('the engine in a Chromium worker', () => {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    const entryPoints = [fileURLToPath(new URL('./testing/worker.ts', import.meta.url))];
    const { outputFiles } = await build({ entryPoints, bundle: true, write: false, platform: 'browser' });
    browser = await launchChromium();
    page = await browser.newPage();
    await page.evaluate((code) => {
      window.engine = new Worker(URL.createObjectURL(new Blob([code])));
    }, outputFiles[0].text);
  });
  afterAll(() => browser?.close());

  test.each(SCENARIOS)('gives the same tables and verdicts as Node for $name', async (written) => {
    const scenario = { ...written, runs: 5 };
    const inBrowser = await page.evaluate(
      (data) =>
        new Promise((resolve) => {
          window.engine.onmessage = (event) => resolve(event.data);
          window.engine.postMessage(data);
        }),
      scenario,
    );
    const inNode = await evaluate(
      await planOf(sourceOf(scenario, 's')),
      serialExecutor(virtualStage(NODE_LOOP)),
    );
    expect(inNode.runs.length).toBeGreaterThanOrEqual(5);
    expect(inBrowser).toEqual(inNode);
  });
});
