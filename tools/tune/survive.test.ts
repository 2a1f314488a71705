import { expect, test } from 'vitest';
import { toTerminal } from '../../report/answer/terminal.ts';
import { tuneAnswer } from './answer.ts';
import { NO_ERRORS, problemWith, resultWith } from './testing/search.ts';

const TIMEOUT = 'arms.ours.timeout.total';
/** Each job takes a second. */
const TIMED = {
  provider: { tokenDelay: '1s' },
  workload: { herd: 2, outputTokens: 1 },
  arms: { ours: { timeout: { total: '1.5s' } } },
  expect: [NO_ERRORS],
  tune: { vary: { [TIMEOUT]: ['1.5s', '2.5s', '3.5s', '5s'] }, minimize: TIMEOUT },
};
const said = (result) => toTerminal(tuneAnswer(result, 'out'), false).replace(/\s+/g, ' ');

test("the answer ends with the winner's thinnest margins", async () => {
  const result = await resultWith(TIMED);
  expect(result.best[TIMEOUT]).toBe('1.5s');
  expect(result.thinnest).toContainEqual({ trouble: 'slow', survives: 1.19, breaks: 1.75 });
  expect(said(result)).toMatch(/Thinnest margins: the winner breaks under .*a provider 1.75× as slow/);
});

test('survive constrains the search, and the answer names the trouble that binds', async () => {
  const result = await resultWith({ ...TIMED, survive: { slow: 3 } }, 240);
  expect(result.best[TIMEOUT]).toBe('3.5s');
  expect(said(result)).toContain('error rate (worst run, at slow 3×)');
});

test('the objective is that of a day with no trouble', async () => {
  const tune = { ...TIMED.tune, minimize: 'latency_p50_ms' };
  expect((await resultWith({ ...TIMED, tune, survive: { slow: 3 } }, 240)).figures.objective.value).toBe(
    1000,
  );
});

test("among equals it prefers the one that bears more trouble to the file's own", async () => {
  const tune = { vary: { [TIMEOUT]: ['1.5s', '5s'] }, minimize: 'latency_p50_ms' };
  expect((await resultWith({ ...TIMED, tune })).best[TIMEOUT]).toBe('5s');
});

test('survive needs expectations', async () => {
  await expect(problemWith({ ...TIMED, expect: [], survive: { slow: 2 } })).rejects.toThrow(
    /needs expectations/,
  );
});
