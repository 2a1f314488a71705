import { expect, test } from 'vitest';
import { timetable } from './timetable.ts';

test('light runs overlap, the longest first', () => {
  const { starts, lengthMs } = timetable([1000, 9000, 5000], (wall_ms) => ({
    wall_ms,
    jobs: 1,
    requests: 1,
  }));
  expect(starts.map(({ run }) => run)).toEqual([9000, 5000, 1000]);
  expect(lengthMs).toBe(9000);
});

test('runs with many sockets take turns', () => {
  const { starts, lengthMs } = timetable(Array(25).fill(0), () => ({ wall_ms: 60_000, jobs: 1000 }));
  expect(starts.filter(({ atMs }) => atMs < 60_000)).toHaveLength(10);
  expect(lengthMs).toBeGreaterThanOrEqual(180_000);
});
