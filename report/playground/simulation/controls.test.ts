import { expect, test } from 'vitest';
import { parseSetting } from '../../../engine/scenario/paths.ts';
import { planOf } from '../../../engine/scenario/plan.ts';
import { sourceOf } from '../../../engine/scenario/source.ts';
import { BUILT_INS } from '../../../experiments/index.ts';
import { Wording } from '../../wording/wording.ts';
import { controlsOf, showControl } from './controls.ts';
import { obstacleTo } from './obstacles.ts';

const words = new Wording('en', () => 0);
const planned = (scenario, settings = []) =>
  planOf(sourceOf(scenario, 's'), { settings: settings.map(parseSetting) });
const shownFor = (plan, original) => controlsOf(plan, original).map((each) => showControl(words, plan, each));
/** A star marks what the scenario states. */
const summary = ({ paths, kind, options }) =>
  `${kind} ${paths}: ${options.map(({ value, isStated }) => value + (isStated ? '*' : '')).join(' ')}`;

test('a scenario gets controls for what it sweeps, tunes and varies between arms', async () => {
  const plan = await planned({
    workload: { herd: 5 },
    sweep: { 'provider.tokenDelay': ['1s', '20ms'] },
    tune: { vary: { 'arms.b.retry.attempts': { min: 1, max: 4 } } },
    arms: {
      a: { label: 'A', retry: { attempts: 3, backoff: 'none' }, stream: true },
      b: { retry: { attempts: 3, backoff: 'full-jitter' }, gate: 4 },
    },
  });
  expect(shownFor(plan).map(summary)).toEqual([
    'slider provider.tokenDelay: 20ms* 1s*',
    'slider arms.b.retry.attempts: 1 2 3* 4',
    'switch arms.a.retry.backoff: none* full-jitter',
    'switch arms.b.retry.backoff: none full-jitter*',
    'slider arms.b.gate: 1 2 3 4* 6 8 16',
  ]);
});

test('an edited built-in keeps the controls that still apply, with a stop at its new value', async () => {
  const original = [
    { label: 'Clients', set: 'workload.herd', values: [5, 10] },
    { label: 'Gone', set: 'arms.gone.gate', values: [1, 2] },
  ];
  const plan = await planned({ workload: { herd: 7 }, arms: { a: { gate: 2 } } });
  expect(shownFor(plan, original).map(summary)).toEqual(['slider workload.herd: 5 7* 10']);
});

test.each(BUILT_INS)(
  '$name marks its own setting on each control, whose ends a page can run',
  async (scenario) => {
    const controls = shownFor(await planned(scenario));
    expect(controls.length).toBeGreaterThan(0);
    for (const { options, rest } of controls) expect(options[rest]?.isStated).toBe(true);
    for (const end of [0, -1]) {
      const settings = controls.flatMap(({ paths, options }) =>
        paths.map((path) => `${path}=${options.at(end).value}`),
      );
      expect(obstacleTo(await planned(scenario, settings))).toBeUndefined();
    }
  },
);
