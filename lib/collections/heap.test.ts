import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Heap } from './heap.ts';

test('pops as a stable sort would, whichever entries were removed', () => {
  const pushes = fc.array(fc.record({ priority: fc.nat(9), isRemoved: fc.boolean() }), { size: 'medium' });
  fc.assert(
    fc.property(pushes, (items) => {
      const heap = new Heap();
      const entries = items.map((item) => heap.push(item.priority, item));
      // Twice, since removing an entry that has left must do nothing.
      for (const entry of [...entries, ...entries]) if (entry.value.isRemoved) heap.remove(entry);
      const kept = items.filter(({ isRemoved }) => !isRemoved).sort((a, b) => a.priority - b.priority);
      for (const item of kept) expect(heap.pop()).toBe(item);
      expect([heap.size, heap.pop()]).toEqual([0, undefined]);
    }),
    { seed: 1 },
  );
});

test('keeps its order and size through any mix of pushes, pops and removals', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('push', 'push', 'pop', 'remove'), fc.nat(9)), {
    size: 'large',
  });
  fc.assert(
    fc.property(steps, (all) => {
      const heap = new Heap();
      const sorted = [];
      for (const [index, [action, number]] of all.entries()) {
        if (action === 'push') sorted.push(heap.push(number, index));
        else if (action === 'pop') expect(heap.pop()).toBe(sorted.shift()?.value);
        else for (const entry of sorted.splice(number, 1)) heap.remove(entry);
        sorted.sort((a, b) => a.priority - b.priority);
        expect(heap.size).toBe(sorted.length);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});
