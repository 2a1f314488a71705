import { expect, test } from 'vitest';
import { sourceOf } from '../../engine/scenario/source.ts';
import { loadPlan } from '../scenario/load.ts';
import { manifestOf, obstaclesToResuming, USUAL_CLOCKS } from './new-manifest.ts';

test('a run cannot be resumed with another version of an SDK', async () => {
  const plan = await loadPlan(sourceOf({ workload: { herd: 1 }, arms: { a: {} } }, 's'));
  const [older, newer] = ['openai@6.48.0', 'openai@6.49.0'].map((sdk) =>
    manifestOf('out', [{ ...plan, inputs: { [sdk]: 'hash' } }], USUAL_CLOCKS),
  );
  expect(obstaclesToResuming(older, older)).toEqual([]);
  expect(obstaclesToResuming(older, newer)).toEqual(['s: its runs were not made with openai@6.49.0']);
});
