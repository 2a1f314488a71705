import { expect, test } from 'vitest';
import { MESSAGE_LOOP } from '../../lib/time/event-loop.ts';
import { virtualStage } from '../run/stage.ts';
import { planOf } from '../scenario/plan.ts';
import { sourceOf } from '../scenario/source.ts';
import { historyOf } from './history.ts';
import { historyRows } from './rows.ts';

/** The story of the last job of a herd, without its arrival and its times. */
async function story(arm, rest, herd = 1) {
  const [cell] = (await planOf(sourceOf({ workload: { herd }, arms: { arm }, ...rest }, 's'))).cells;
  const history = await historyOf({ cell, row: { run: 1 } }, virtualStage(MESSAGE_LOOP), herd);
  return historyRows(history, cell.arm)
    .slice(1)
    .map(([, what, why]) => `${what} | ${why}`);
}

test('waits and attempts of one instant come in the order that they happened', async () => {
  const disposition = { kind: 'retry', wait: '0ms', retryAfter: 'ignore', attempts: 3, destination: 'x' };
  const pending = { location: 'here', owner: 'us', alertAfter: '1s' };
  const envelope = { signal: [429], disposition, preserve: ['item'], pending };
  const lines = await story({ envelope }, { provider: { faults: [{ status: 429 }] } });
  expect(lines.map((line) => line.split(' ')[0]).join(' ')).toBe(
    'attempt waits attempt waits attempt failed',
  );
});

test.each([
  [{ concurrency: 1 }, 'every slot was busy'],
  [{ limits: { rpm: 1 } }, 'requests a minute'],
  [{ concurrency: 1, queue: { max: 0 } }, 'queue was full'],
  [{ concurrency: 1, queue: { timeout: '10ms' } }, 'too long'],
  [{ faults: [{ status: 503 }] }, 'a fault'],
])('a refusal says why: %j', async (provider, why) => {
  expect((await story({}, { provider }, 2))[0]).toContain(why);
});

test('a failover that the limiter turned away says so', async () => {
  const route = { to: ['main', 'spare'], policies: { spare: { limiter: { rpm: 1, whenFull: 'refuse' } } } };
  const providers = { main: { faults: [{ status: 503 }] }, spare: {} };
  expect((await story({ route }, { providers }, 2))[1]).toBe(
    "not sent to spare | the client's own limiter had no room, and turned it away",
  );
});

test('a retry that the breaker turned away says so', async () => {
  const arm = { breaker: { window: 1 }, retry: { attempts: 2, retryAfter: 'ignore' } };
  const lines = await story(arm, { provider: { faults: [{ status: 503 }] } });
  expect(lines[1]).toBe("not sent | the client's own breaker was open, and turned it away");
});

test('a 200 that times out does not read as a success, and the timeout is the attempt’s', async () => {
  const [attempt, end] = await story({ timeout: { total: '200ms' } }, {});
  expect(attempt).toMatch(/^attempt 1: 200, then timed out \|/);
  expect(end).toBe('failed after 200 ms | its last attempt timed out');
  expect((await story({}, {}))[0]).toMatch(/^attempt 1: 200 \|/);
});

test('a job that ends as it arrives says why no time passed', async () => {
  expect((await story({}, { provider: { faults: [{ status: 503 }] } })).at(-1)).toContain('no time passed');
  expect((await story({}, {})).at(-1)).not.toContain('no time passed');
});
