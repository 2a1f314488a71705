import { expect, test } from 'vitest';
import { tidegauge } from '../testing/command.ts';

test('a bad number of runs is refused', async () => {
  const { status, stderr } = await tidegauge(['calibrate', '--runs', '0']);
  expect(status).toBe(2);
  expect(stderr).toContain('from 1 to 100');
});
