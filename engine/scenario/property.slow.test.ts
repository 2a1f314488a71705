import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { InputError } from '../../lib/input/errors.ts';
import { planOf } from './plan.ts';
import { plainCopy } from './source.ts';
import { planWith } from './testing/scenarios.ts';
import { parseText } from './yaml.ts';

async function planOfText(text) {
  const { value, locate } = parseText('s.yaml', text);
  return planOf({ raw: plainCopy(value, locate), defaultName: 's', directory: '.', locate });
}

const RICH = {
  name: 'rich',
  horizon: '1m',
  provider: { limits: { rpm: 10 }, faults: [{ status: 503, rate: 0.5, until: '1s' }] },
  network: { latency: { distribution: 'uniform', min: '1ms', max: '2ms' } },
  workload: { classes: { x: { herd: 2 }, y: { poisson: [{ perSecond: 1, for: '1s' }] } } },
  crashes: [{ at: '1s' }],
  arms: { a: { retry: [{ attempts: 2 }], gate: { start: 2 } }, b: { provider: { concurrency: 1 } } },
  sweep: { 'workload.classes.x.herd': [1, 2] },
  expect: [{ arm: 'a', metric: 'wall_ms', max: '1s', at: { 'workload.classes.x.herd': 1 } }],
  claims: [{ id: 'c', text: 'c', arm: 'a', metric: 'failed', dividedBy: { arm: 'b' }, published: 1 }],
};

function pathsIn(value) {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((rest) => [key, ...rest]),
  ]);
}

const word = fc.constantFrom(
  ...pathsIn(RICH).map((path) => path.at(-1)),
  ...[
    '',
    'constructor',
    '__proto__',
    'toString',
    'length',
    'trace',
    'file',
    '5s',
    '0.0000001ms',
    'unlimited',
  ],
);
const path = fc
  .tuple(fc.constantFrom([], ...pathsIn(RICH)), fc.array(word, { maxLength: 1 }))
  .map((parts) => parts.flat());
const dottedPath = path.map((parts) => parts.join('.'));
const scalar = fc.oneof(word, fc.integer({ min: -1, max: 9 }), fc.double(), fc.boolean(), fc.constant(null));
const value = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 3 }),
  fc.anything({ key: word, values: [scalar], maxDepth: 2 }),
);

/** Also demands both outcomes, or the inputs would say nothing of one of them. */
async function expectPlanOrRefusal(inputs, plan) {
  const seen = { plans: 0, refusals: 0 };
  const holds = (input) =>
    plan(input).then(
      ({ cells }) => ++seen.plans > 0 && cells.length > 0,
      (error) => {
        if (!(error instanceof InputError)) throw error;
        return ++seen.refusals > 0 && !/undefined|\[object/.test(error.message);
      },
    );
  await fc.assert(fc.asyncProperty(inputs, holds), { seed: 1, numRuns: 300 });
  expect(Math.min(seen.plans, seen.refusals)).toBeGreaterThan(0);
}

test('any value in any place gives a plan or a clear error', () =>
  expectPlanOrRefusal(fc.tuple(path, value), ([keys, replacement]) => {
    const scenario = structuredClone(RICH);
    const parent = keys.slice(0, -1).reduce((branch, key) => branch[key], scenario);
    Reflect.defineProperty(Object(parent), keys.at(-1) === 'length' ? '' : (keys.at(-1) ?? ''), {
      value: replacement,
      enumerable: true,
    });
    return planWith(scenario);
  }));

test('so does any --set', () =>
  expectPlanOrRefusal(fc.array(fc.tuple(dottedPath, value), { minLength: 1, maxLength: 2 }), (settings) =>
    planWith(RICH, ...settings.map(([key, each]) => `${key}=${JSON.stringify(each)}`)),
  ));

test('so does any sweep', () =>
  expectPlanOrRefusal(
    fc.tuple(dottedPath, fc.array(scalar, { minLength: 1, maxLength: 2 })),
    ([key, values]) => planWith({ ...RICH, sweep: { ...RICH.sweep, [key]: values } }),
  ));

test('so does any slip of the keyboard', () => {
  const text = stringify(RICH);
  const typed = fc.string({ unit: fc.constantFrom(...'\n\t :-,#&*!|>?[]{}"\'%<é0'), maxLength: 3 });
  return expectPlanOrRefusal(fc.tuple(fc.nat(text.length), fc.nat(4), typed), ([at, removed, added]) =>
    planOfText(text.slice(0, at) + added + text.slice(at + removed)),
  );
});
