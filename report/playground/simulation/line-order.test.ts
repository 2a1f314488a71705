import { expect, test } from 'vitest';
import { inLineOrder } from './line-order.ts';

test('errors come in the order of their lines, and other messages are left alone', () => {
  expect(inLineOrder('a.yaml:10:8: x\na.yaml:2:13: y\na.yaml:1:1: z')).toBe(
    'a.yaml:1:1: z\na.yaml:2:13: y\na.yaml:10:8: x',
  );
  expect(inLineOrder('a.yaml:4:1: x\nmore\na.yaml:1:1: y')).toBe('a.yaml:4:1: x\nmore\na.yaml:1:1: y');
});
