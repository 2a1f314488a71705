import { expect, test } from 'vitest';
import { planOf } from '../../../engine/scenario/plan.ts';
import { sourceOf } from '../../../engine/scenario/source.ts';
import { withoutDirection } from '../../text/direction.ts';
import { describeFault } from '../page/faults.ts';
import { WORDS } from '../page/words.ts';
import { faultsIn } from './faults.ts';
import { record } from './recording.ts';

async function cellOf(scenario) {
  const workload = { poisson: { perSecond: 5, for: '60s' } };
  return (await planOf(sourceOf({ workload, arms: { a: {} }, ...scenario }, 's'))).cells[0];
}

test('the spells that are drawn are those that the run met', async () => {
  const providers = { idle: {}, used: { faults: [{ status: 503, every: '8s', lasting: '4s', from: '5s' }] } };
  const cell = await cellOf({ providers, arms: { a: { route: { to: ['used'] } } } });
  const [{ periods }] = faultsIn(cell, 3, 60_000);
  const { attempts } = await record(cell, 3, new AbortController().signal);
  const isInBand = ({ sent_ms }) => periods.some(([from, to]) => from <= sent_ms && sent_ms < to);
  expect(periods.length).toBeGreaterThan(1);
  expect(attempts.map(isInBand)).toEqual(attempts.map(({ status }) => status === 503));
});

test('each fault is told with its times, and one that never came is left out', async () => {
  const faults = [
    { slow: 3, from: '2s', until: '9s' },
    { status: 500, rate: 0.1 },
    { connection: 'hang', from: '5s' },
    { status: 503, from: '1h' },
  ];
  const cell = await cellOf({ provider: { faults }, crashes: [{ at: '4s' }] });
  expect(
    faultsIn(cell, 1, 60_000).map((fault) => withoutDirection(describeFault(WORDS.en, fault, 60_000))),
  ).toEqual([
    'The provider is 3× slower, from 2 s to 9 s',
    'The provider answers 500, for 10% of requests, throughout',
    'The provider never answers, from 5 s on',
    'The worker crashes, at 4 s',
  ]);
});
