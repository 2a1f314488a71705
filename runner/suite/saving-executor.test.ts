import { expect, test } from 'vitest';
import { runsOf } from '../../engine/executor.ts';
import { savingExecutor } from './saving-executor.ts';

test('a wide sweep is made a cell at a time, not all at once, and answered in the order asked', async () => {
  const ids = Array.from({ length: 1000 }, (_, index) => runsOf({ index }, 'virtual', 2)).flat();
  const saved = new Map();
  let [open, mostOpen, calls] = [0, 0, 0];
  const execute = savingExecutor({ saved: (id) => saved.get(id) }, async (ofCell) => {
    calls++;
    mostOpen = Math.max(mostOpen, ++open);
    // Later cells overtake earlier ones.
    for (let turn = ofCell[0].cell.index % 7; turn < 7; turn++) await null;
    for (const id of ofCell) saved.set(id, `${id.cell.index}/${id.run}`);
    open--;
  });
  expect(await execute(ids)).toEqual(ids.map(({ cell, run }) => `${cell.index}/${run}`));
  expect(calls).toBe(1000);
  expect(mostOpen).toBeGreaterThan(1);
  expect(mostOpen).toBeLessThan(500);
});
