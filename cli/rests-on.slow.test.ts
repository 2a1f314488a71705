import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tidegauge } from './testing/command.ts';

const LOG = [
  'timestamp,status,input_tokens,output_tokens,latency_ms',
  ...Array.from({ length: 60 }, (_, row) => {
    const tokens = 10 + ((row * 7) % 20);
    return `${new Date(Date.UTC(2026, 0, 5, 0, 0, row)).toISOString()},200,100,${tokens},${300 + 20 * tokens}`;
  }),
].join('\n');
const SEARCH = `
expect: [{ arm: timed, metric: error_rate, max: 20% }]
tune: { minimize: provider.limits.tpm, vary: { provider.limits.tpm: [20000, 40000] } }
`;

test('nothing that a fit rests on is dropped on the way through run, tune, best.yaml and stress to compare', async () => {
  const cwd = scratch({ 'log.csv': LOG });
  const restsOn = async (...args) => {
    const { status, stdout, stderr } = await tidegauge([...args, '--json'], { cwd });
    expect(status, stderr).toBe(0);
    const json = JSON.parse(stdout);
    // What fit says of a load beyond the log's is told only where a workload has one.
    const all = args[0] === 'fit' ? json.restsOn.filter(({ beyond }) => !beyond) : json.answer.restsOn;
    return all.map(({ text, miss }) => [text, Boolean(miss)]);
  };
  const run = (file, out) =>
    restsOn('run', file, '--out', out, '--runs', '5', '--workers', '1', '--no-figures');

  const fitted = await restsOn('fit', 'log.csv', '--out', 's.yaml');
  expect(fitted.join()).toMatch(/60 requests/);
  expect(fitted.join()).toMatch(/no time to the first token/);
  expect(await run('s.yaml', 'first')).toEqual(expect.arrayContaining(fitted));

  appendFileSync(join(cwd, 's.yaml'), SEARCH);
  const withQuota = expect.arrayContaining([...fitted, [expect.stringContaining('no maxTokens'), false]]);
  expect(await restsOn('tune', 's.yaml', '--out', 'tuned', '--workers', '1')).toEqual(withQuota);
  expect(readFileSync(join(cwd, 'tuned/best.yaml'), 'utf8')).toContain('restsOn:');
  expect(await run('tuned/best.yaml', 'best')).toEqual(withQuota);
  const stressed = ['stress', 'tuned/best.yaml', '--only', 'errors', '--out', 'stressed', '--workers', '1'];
  expect(await restsOn(...stressed)).toEqual(withQuota);
  const grown = ['--set', 'workload.scale=2', '--out', 'grown', '--workers', '1'];
  expect((await restsOn('tune', 's.yaml', ...grown)).join()).toMatch(/well beyond the log's/);

  const compared = await restsOn('compare', 'best', 'best');
  expect(compared).toEqual(withQuota);
  expect(new Set(compared.map(String)).size).toBe(compared.length);
});
