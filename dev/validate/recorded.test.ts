import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { predict } from './setup.ts';
import { compare, listMisses, readRecord, SETUPS } from './table.ts';

/** docs/validation.md says why. */
const KNOWN_MISSES = {
  'litellm-fallback': ['p50'],
  'openai-tenacity': ['p95'],
  'haproxy-timed': ['requests', 'failed'],
  'llama-busy': ['p50', 'p95'],
  'llama-overload': ['p50'],
  'llama-timed': ['failed', 'p50'],
  'llama-timed-gate': ['p50'],
};

const record = readRecord();

test.each(SETUPS.map((setup) => [setup.name, setup]))(
  '%s is predicted as it was measured',
  async (name, setup) => {
    const { figures, fitted } = record[name];
    expect(listMisses(await predict(setup, fitted), figures)).toEqual(KNOWN_MISSES[name] ?? []);
  },
);

test('a miss is over 10%, or over 3 points on the failed share', () => {
  const real = { requests: [100, 50], failedPercent: 10, p50: 1, p95: 2 };
  expect(listMisses({ requests: [110, 45], failedPercent: 13, p50: 0.91, p95: 2.19 }, real)).toEqual([]);
  const far = { requests: [100, 56], failedPercent: 6.9, p50: 1.11 };
  expect(listMisses(far, real)).toEqual(['requests', 'failed', 'p50', 'p95']);
});

test('the manual has the table that --recorded --markdown prints', async () => {
  const page = readFileSync(new URL('../../docs/validation.md', import.meta.url), 'utf8');
  for (const row of (await compare(record)).rows) expect(page).toContain(`| ${row.join(' | ')} |`);
});
