import { expect, test } from 'vitest';
import { runsOf } from '../../engine/executor.ts';
import { savingExecutor } from './saving-executor.ts';

function journalOf(entries = []) {
  const saved = new Map(entries);
  return { get: (id) => saved.get(id), saved: (id) => saved.get(id), add: (id, run) => saved.set(id, run) };
}

test('a wide sweep is made some cells at a time, not all at once, and answered in the order asked', async () => {
  const ids = Array.from({ length: 1000 }, (_, index) => runsOf({ index }, 'virtual', 2)).flat();
  let [open, mostOpen] = [0, 0];
  const execute = savingExecutor(journalOf(), async ({ cell, run }) => {
    mostOpen = Math.max(mostOpen, ++open);
    // Later cells overtake earlier ones.
    for (let turn = cell.index % 7; turn < 7; turn++) await null;
    open--;
    return `${cell.index}/${run}`;
  });
  expect(await execute(ids)).toEqual(ids.map(({ cell, run }) => `${cell.index}/${run}`));
  expect(mostOpen).toBeGreaterThan(2);
  expect(mostOpen).toBeLessThan(1000);
});

test('a run that the journal has is not made again', async () => {
  const ids = runsOf({}, 'virtual', 3);
  const execute = savingExecutor(journalOf([[ids[1], 'saved']]), async ({ run }) => `made ${run}`);
  expect(await execute(ids)).toEqual(['made 1', 'saved', 'made 3']);
});
