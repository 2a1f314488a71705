import { expect, test } from 'vitest';
import { KeyStore } from './idempotency.ts';

test('past its capacity, the store forgets its oldest keys', () => {
  const store = new KeyStore(3);
  const under = (key) => ({ key: String(key), fingerprint: 'body' });
  const generations = Array.from({ length: 100 }, (_, index) => ({ index }));
  for (const generation of generations) {
    store.remember(under(generation.index), generation);
    if (generation.index % 7 === 0) store.forget(String(generation.index), generation);
  }
  expect(generations.filter(({ index }) => store.find(under(index))).map(({ index }) => index)).toEqual([
    96, 97, 99,
  ]);
});
