import { expect, test } from 'vitest';
import { evaluated } from '../testing/figures.ts';
import { assumptionsOf, causeOf } from './claim.ts';
import { Wording } from './wording.ts';

async function causes(name, id, runs) {
  const experiment = await evaluated(name, { runs });
  const row = experiment.claims.find((each) => each.id === id);
  return ['en', 'ar'].map((language) => causeOf(new Wording(language, () => 0), experiment.record, row));
}

test('a verdict gives its cause in plain words, in both languages', async () => {
  const [en, ar] = await causes('gate', 'time', 2);
  expect(en).toMatch(/^20 calls through 3 slots are 7 waves.* give 5.46 s.*\. With 9 ms a token, .* agrees/);
  expect(ar.replace(/token|ms|s/g, '')).not.toMatch(/[a-z]/i);
});

test('a yes-or-no claim says in how many runs it is so, and an assumption is named', async () => {
  expect((await causes('idempotency', 'key-jitter-received', 30))[0]).toContain('it is so in 5 of 30 runs');
  const { record, claims } = await evaluated('timeouts', { runs: 1 });
  expect(assumptionsOf(new Wording('en', () => 0), record, claims).join()).toContain('assumed, not measured');
});

test('a published figure is shown beside the range of runs that decides its verdict', async () => {
  const { record, claims } = await evaluated('herd-20', { runs: 30 });
  const row = claims.find(({ published }) => published === 54);
  const [en, ar] = ['en', 'ar'].map((language) => causeOf(new Wording(language, () => 0), record, row));
  expect(en).toMatch(
    /give 55 \(single runs: 55 – 56\)\..* give 53 \(single runs: 5\d – 5[4-9]\), which agrees/,
  );
  expect(ar).toContain('55 – 56');
});
