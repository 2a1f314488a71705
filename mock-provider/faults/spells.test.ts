import { expect, test } from 'vitest';
import { check } from '../../lib/input/check.ts';
import { Streams } from '../../lib/time/random.ts';
import { FaultRules, faultRule } from './rules.ts';

const OUTAGES = { status: 503, every: '90s', lasting: '10s' };
const rulesFor = (rules, seed = 1) =>
  new FaultRules(
    rules.map((rule) => check(faultRule, rule)),
    Streams.fromSeed(seed),
  );

/** The status that a request gets at each step of time. */
function statuses(rules, { seed = 1, count = 3000, stepMs = 1000 } = {}) {
  const faults = rulesFor(rules, seed);
  return Array.from({ length: count }, (_, job) => faults.effectOn(job, 0, job * stepMs)?.status ?? 200);
}

test('spells and the calm between them have the stated means', () => {
  const marks = statuses([OUTAGES], { count: 500_000, stepMs: 200 }).map((status) => +(status === 503));
  const meanSeconds = (runs) => (runs.join('').length / runs.length) * 0.2;
  expect(meanSeconds(marks.join('').match(/1+/g)) / 10).toBeCloseTo(1, 0.7);
  expect(meanSeconds(marks.join('').match(/0+/g)) / 90).toBeCloseTo(1, 0.7);
});

test('a run begins in a spell as often as any moment is in one', () => {
  const hit = Array.from({ length: 3000 }, (_, seed) => statuses([OUTAGES], { seed, count: 1 })[0] === 503);
  expect(hit.filter(Boolean).length / 3000).toBeCloseTo(0.1, 1.4);
});

test('spells differ by seed, and not by when requests arrive', () => {
  const often = statuses([OUTAGES]);
  expect(statuses([OUTAGES], { seed: 2 })).not.toEqual(often);
  expect(statuses([OUTAGES], { count: 300, stepMs: 10_000 })).toEqual(often.filter((_, at) => at % 10 === 0));
});

test('an added rule moves neither the spells nor the draws of the others', () => {
  const rules = [
    { ...OUTAGES, rate: 0.5 },
    { status: 500, rate: 0.2 },
  ];
  expect(statuses([{ slow: 3, every: '20s', lasting: '5s' }, ...rules])).toEqual(statuses(rules));
  expect(statuses([{ slow: 3 }, rules[0]])).toEqual(statuses([rules[0]]));
});

test('rules with the same means share their spells, within from and until', () => {
  const faults = rulesFor([OUTAGES, { slow: 3, every: '90s', lasting: '10s', until: '1000s' }]);
  for (let now = 0; now < 2_000_000; now += 5000) {
    const isDown = faults.effectOn(0, 0, now) !== undefined;
    expect(faults.slownessOf('tokens', 0, 0, now)).toBe(isDown && now < 1_000_000 ? 3 : 1);
  }
});

test.each([
  [{ every: '1m' }, 'both every and lasting'],
  [{ lasting: '1m' }, 'both every and lasting'],
  [{ every: '1ms', lasting: '1ms' }, 'at least 100ms'],
])('refuses %o', (keys, message) => {
  expect(() => check(faultRule, { status: 503, ...keys })).toThrow(message);
});

test('each phase takes the first slow rule that covers it', () => {
  const faults = rulesFor([{ slow: 2, only: 'firstToken' }, { slow: 5 }]);
  expect(['firstToken', 'tokens'].map((phase) => faults.slownessOf(phase, 0, 0, 0))).toEqual([2, 5]);
});
