import { test } from 'vitest';
import { followGuide } from './testing/guide.ts';

test('the guide to envelopes works as written', () => {
  followGuide('docs/envelope.md');
});
