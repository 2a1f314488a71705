import { expect, test } from 'vitest';
import { tallyClaims } from './claim-tally.ts';

test('sources and kinds are apart, and repeated runs count once as their worst', () => {
  const row = (id, keys) => ({ experiment: 'e', id, source: 'chapter', verdict: 'reproduced', ...keys });
  const tallies = tallyClaims([
    row('mine', { source: 'ours' }),
    row('run-1', { published: 1 }),
    row('run-2', { published: 2, repeat_of: 'run-1', verdict: 'not-reproduced' }),
    row('timer', { published: 300 }),
    row('said'),
  ]);
  expect(tallies).toMatchObject([
    {
      source: 'chapter',
      kind: 'numbers',
      total: 2,
      verdicts: { reproduced: 1, 'not-reproduced': 1 },
    },
    { source: 'chapter', kind: 'statements', total: 1 },
    { source: 'ours', kind: 'statements', total: 1 },
  ]);
});
