import { beforeAll, describe, expect, test } from 'vitest';
import { figure } from '../../../engine/results/figure.ts';
import { BUILT_INS } from '../../../experiments/index.ts';
import { evaluateAll, figuresOf } from '../../testing/figures.ts';
import { layoutProblems } from '../../testing/layout.ts';
import { withoutDirection } from '../../text/direction.ts';

const EVERY_FORM = figure.shape.form.options.map((form) => ({
  name: form,
  form,
  metrics: ['latency_p95_ms', 'repeated_side_effects', 'billed_tokens', 'completed'],
}));
const envelope = {
  signal: [429],
  disposition: { kind: 'queue', capacity: 5, whenFull: 'fail-newest' },
  preserve: ['item'],
  pending: { location: 'board', owner: 'us', alertAfter: '1s' },
};
const NAMES = [
  'constructor',
  '</script><b>"x" & \'y\'',
  '=SUM(1,2)',
  'W'.repeat(100),
  'إعادة المحاولة (3) مع gate-2',
  'a\u2028b {arm} $& \\',
  ...[1, 2, 3, 4, 5, 6].map(
    (n) => `a careful client with a gate of ${n}, full jitter and a rather long name`,
  ),
];

const crowded = {
  name: 'crowded',
  runs: 1,
  provider: { concurrency: 2, tokenDelay: '10ms', limits: { rpm: 600, tpm: 1_000_000 } },
  workload: { herd: 8 },
  arms: Object.fromEntries(
    NAMES.map((name, index) => [
      name,
      { retry: { attempts: index + 1 }, ...(index % 2 && { gate: index, envelope }) },
    ]),
  ),
  sweep: { 'provider.retryAfter': ['exact', 'none', '1s'] },
  figures: EVERY_FORM,
};

/** Nothing completes and no time passes, so most figures have nothing to scale. */
const barren = {
  name: 'barren',
  runs: 2,
  provider: { faults: [{ status: 401 }] },
  workload: { herd: 1 },
  arms: { only: { envelope } },
  figures: EVERY_FORM,
};

describe.each([
  ['12 arms with awkward names and a single run', [crowded], {}],
  ['a single arm that completes nothing', [barren], {}],
  // retry-strategies is slow to run, and has the form of aws-backoff.
  [
    'the built-in experiments',
    BUILT_INS.map(({ name }) => name).filter((name) => name !== 'retry-strategies'),
    { runs: 2 },
  ],
])('%s', (_, scenarios, overrides) => {
  let experiments: Awaited<ReturnType<typeof evaluateAll>>;
  beforeAll(async () => {
    experiments = await evaluateAll(scenarios, overrides);
  });

  test.each([
    ['en', 'page'],
    ['ar', 'slide'],
  ])('no label is clipped or overlaps another, in %s on a %s', async (language, size) => {
    const figures = Object.entries(await figuresOf(experiments, language, size));
    const problems = [];
    for (const [name, { spec, title, caption, description }] of figures) {
      problems.push(...(await layoutProblems(spec)).map((problem) => `${name}: ${problem}`));
      expect(withoutDirection([title, caption, description].join(' ')), name).not.toMatch(
        /NaN|undefined|∞|Infinity/,
      );
    }
    expect(figures.length).toBeGreaterThanOrEqual(EVERY_FORM.length);
    expect(problems).toEqual([]);
  });
});
