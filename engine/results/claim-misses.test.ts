import { expect, test } from 'vitest';
import { rankedMisses } from './claim-misses.ts';

test('misses are ranked by how far off they are as stated, whichever way, and the chapter leads', () => {
  const row = (id, published, stated, keys) => ({
    experiment: 'e',
    id,
    source: 'chapter',
    verdict: 'needs-other-parameters',
    published,
    measured: published,
    measured_as_stated: stated,
    ...keys,
  });
  const ranked = rankedMisses([
    row('ours', 1, 1000, { source: 'ours' }),
    row('near', 74, 75),
    row('statement', undefined, 0),
    row('under', 100, 12),
    row('over', 2, 44),
    row('again', 2, 44, { repeat_of: 'over' }),
    row('holds', 5, 5, { verdict: 'reproduced' }),
  ]);
  expect(ranked.map(({ id }) => id)).toEqual(['over', 'under', 'statement', 'near', 'ours']);
});
