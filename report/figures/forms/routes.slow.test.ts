import { beforeAll, expect, test } from 'vitest';
import { evaluateAll, figuresOf, layersOf } from '../../testing/figures.ts';

const route = { to: ['main', 'spare'] };
const forms = ['providers', 'attempts', 'billing', 'herd'].map((form) => ({ name: form, form }));
const common = { runs: 1, provider: { tokenDelay: '10ms' }, workload: { herd: 4 } };
const down = {
  ...common,
  name: 'down',
  providers: { main: { faults: [{ status: 503 }] }, spare: {} },
  arms: { alone: {}, moved: { route } },
};
/** The copy leaves at 100 ms and loses to the first attempt, which speaks at 300 ms and ends at 420 ms. */
const late = {
  ...common,
  name: 'late',
  provider: { firstTokenDelay: '290ms', tokenDelay: '10ms' },
  arms: { hedged: { hedge: { after: '100ms' } } },
  figures: forms,
};

let figures: Awaited<ReturnType<typeof figuresOf>>;
beforeAll(async () => {
  figures = await figuresOf(await evaluateAll([down, late]));
});
const marks = (name, type) => layersOf(figures[name].spec, type).flatMap(({ rows }) => rows);
const texts = (name) => marks(name, 'text').map(({ text }) => text);

test('a scenario with providers is drawn by provider, beside the work that it did not complete', () => {
  expect(marks('down/providers', 'rect').map(({ tooltip }) => tooltip)).toEqual([
    'alone\n“main”: 4',
    'moved\n“main”: 4',
    'moved\n“spare”: 4',
  ]);
  expect(figures['down/providers'].title).toMatch(
    /“moved” sends 50% of its requests to “main”.*100% not completed/,
  );
  expect(texts('down/attempts')).toEqual(expect.arrayContaining(['To “main”', 'To “spare”']));
});

test('a hedged copy has its own row, is no retry, and does not end the job by losing', () => {
  for (const form of ['attempts', 'billing']) expect(texts(`late/${form}`)).toContain('Hedged copy');
  expect(texts('late/attempts')).toContain('Attempt failed or cancelled');
  expect(texts('late/attempts')).toContain('hedged (last attempt: complete)');
  expect(figures['late/attempts'].title).toBe('“hedged” makes 2 attempts in 420 ms');
  expect(marks('late/herd', 'rect')).toEqual([]);
});
