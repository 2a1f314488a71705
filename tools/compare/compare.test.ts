import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../lib/input/errors.ts';
import { toMarkdown } from '../../report/answer/markdown.ts';
import { writeManifest } from '../../runner/folder/manifest.ts';
import { writeTable } from '../../runner/folder/tables.ts';
import { compareFolders } from './compare.ts';
import { compareAnswer } from './words.ts';

const root = mkdtempSync(join(tmpdir(), 'tidegauge-compare-'));
afterAll(() => rmSync(root, { recursive: true }));

const STEADY = { jobs: 100, completed: 100, failed: 0, requests: 200, latency_p95_ms: 1000 };

/** A result folder. In each experiment, `metrics(run, key)` gives what differs from `STEADY`. */
async function folder(...specs) {
  const dir = mkdtempSync(join(root, 'results-'));
  const experiments = [];
  for (const spec of specs) {
    const { name = 'e', runs = 10, seed = 1, arms = ['a'], points = [{}], clock = 'virtual', classes } = spec;
    const { metrics = () => ({}), status = 'finished', inputs = {}, warnings = [] } = spec;
    const sweep = Object.fromEntries(
      Object.keys(points[0]).map((path) => [path, points.map((point) => point[path])]),
    );
    const scenario = { runs, seed, sweep, claims: [], figures: [], workload: { classes }, ...spec.scenario };
    scenario.arms = Object.fromEntries(arms.map((arm) => [arm, {}]));
    const record = { name, status, arguments: [], inputs, limits: [], warnings, scenario };
    const rowsOf = (key) =>
      Array.from({ length: runs }, (_, index) => ({
        ...key,
        clock,
        seed,
        run: index + 1,
        ...STEADY,
        ...metrics(index, key),
      }));
    const keys = points.flatMap((point) => arms.map((arm) => ({ point, arm })));
    experiments.push(record);
    if (status === 'waiting') continue;
    mkdirSync(join(dir, name));
    await writeTable(dir, record, 'runs', keys.flatMap(rowsOf));
    if (classes)
      await writeTable(
        dir,
        record,
        'classes',
        classes.flatMap((each) => rowsOf({ ...keys[0], class: each })),
      );
  }
  await writeManifest(dir, {
    formatVersion: 1,
    package: { name: 'tidegauge', version: '1.0.0' },
    node: '20.19.0',
    machine: { platform: 'linux', arch: 'x64', cpu: 'any', cores: 1 },
    seed: 1,
    clock: 'virtual',
    realRuns: 3,
    realUnderMs: 15_000,
    finished: experiments.every(({ status }) => status === 'finished'),
    experiments,
  });
  return dir;
}

async function compare(base, next, options) {
  return compareFolders(
    { base: await folder(...[base].flat()), new: await folder(...[next].flat()) },
    options,
  );
}
const always = (metrics) => ({ metrics: () => metrics });
const of = ({ comparisons }, name) => comparisons.find(({ metric }) => metric === name);
const markdownFor = (result) => toMarkdown(compareAnswer(result));
function words(result) {
  const { blocks, verdict, warnings } = compareAnswer(result, { verbose: true });
  // Each experiment has a block with its heading and list, and then one for each arm's table.
  const sections = blocks.flatMap(([{ heading }, list], index) =>
    heading ? { title: heading.text, lines: list.items, rows: blocks[index + 1]?.[1].rows } : [],
  );
  return { sections, warnings, verdict: verdict.text, tone: verdict.style };
}

describe('the guard fails only on a change for the worse, detected and above the threshold', () => {
  test.each([
    [{}, undefined, 'no-difference-detected', true],
    [{ requests: 100 }, undefined, 'better', true],
    [{ requests: 210 }, undefined, 'worse', true],
    [{ requests: 211 }, undefined, 'worse', false],
    [{ requests: 211 }, 0.1, 'worse', true],
    [{ requests: 201 }, 0, 'worse', false],
    [{ completed: 94 }, undefined, 'worse', false],
    [{ failed: 1 }, 10, 'worse', false],
  ])('%j at a threshold of %s is %s; passed: %s', async (metrics, threshold, verdict, passed) => {
    const result = await compare({}, always(metrics), { threshold });
    expect([of(result, Object.keys(metrics)[0] ?? 'requests').verdict, result.passed]).toEqual([
      verdict,
      passed,
    ]);
  });

  test('a large change within the noise passes, with a warning', async () => {
    const result = await compare({}, { metrics: (run) => ({ requests: run === 0 ? 1000 : 200 }) });
    expect(of(result, 'requests')).toMatchObject({ ratio: 1.4, verdict: 'no-difference-detected' });
    expect(result.passed).toBe(true);
    expect(words(result).warnings).toEqual([
      expect.stringMatching(/cannot rule out .* in requests sent\. More runs/),
    ]);
  });

  test("one class's loss does not hide in another's gain", async () => {
    const classes = ['chat', 'batch'];
    const metrics = (_, key) => ({ latency_p95_ms: { chat: 1500, batch: 500 }[key.class] ?? 1000 });
    const { comparisons } = await compare({ classes }, { classes, metrics });
    expect(comparisons.filter(({ regression }) => regression)).toMatchObject([{ class: 'chat' }]);
  });
});

test('runs are paired where the seeds match, which finds a change that the spread of runs would hide', async () => {
  const shifted = (by) => (run) => ({ requests: 100 + 40 * run + by + (run % 2) * Math.sign(by) });
  const base = { metrics: shifted(0), runs: 12 };
  const paired = await compare(base, { metrics: shifted(30) });
  // The differences are five 30s and five 31s: a standard error of 1/6, and t(0.975, 9) is 2.262.
  expect(of(paired, 'requests')).toMatchObject({
    paired: true,
    n: 10,
    base: 280,
    difference: 30.5,
    regression: true,
  });
  expect(of(paired, 'requests').ci_high).toBeCloseTo(30.5 + 2.262 / 6, 3);
  const independent = await compare(base, { metrics: shifted(30), seed: 2 });
  expect(of(independent, 'requests')).toMatchObject({ paired: false, base: 320, regression: false });
});

describe('giving up does not pass for speed', () => {
  test('a latency that vanishes fails at any threshold', async () => {
    const result = await compare({}, always({ completed: 0, failed: 100, latency_p95_ms: undefined }), {
      threshold: 5,
    });
    expect(result.passed).toBe(false);
    expect(words(result).sections[0].rows).toContainEqual([
      'latency, p95',
      '1 s',
      'none',
      'no job got that far',
      { text: 'REGRESSION', style: 'failing' },
    ]);
  });

  test('unless it was seldom there', async () => {
    const none = { completed: 0, latency_p95_ms: undefined };
    expect(
      (await compare({ metrics: (run) => (run === 0 ? {} : none) }, { ...always(none), seed: 2 })).passed,
    ).toBe(true);
  });

  test('--metric judges that metric alone, but a latency brings completed with it', async () => {
    const quitter = always({ completed: 50, degraded: 50, latency_p95_ms: 100 });
    expect((await compare({}, quitter, { metric: ['requests'] })).passed).toBe(true);
    const result = await compare({}, quitter, { metric: ['latency_p95_ms'] });
    expect(result.passed).toBe(false);
    expect(of(result, 'latency_p95_ms')).toMatchObject({
      verdict: 'better',
      not_completed: { base: 0, new: 0 },
      degraded: { base: 0, new: 0.5 },
    });
  });
});

describe('what could not be compared is named', () => {
  test('experiments, arms, sweep points and metrics that one side lacks', async () => {
    const result = await compare(
      [{ arms: ['a', 'old'], points: [{ n: 1 }, { n: 2 }], ...always({ cost: 1 }) }, { name: 'gone' }],
      { arms: ['young', 'a'], points: [{ n: 3 }, { n: 2 }] },
    );
    expect(
      new Set(
        result.comparisons.filter(({ replaces }) => !replaces).map(({ arm, point }) => `${arm} ${point.n}`),
      ),
    ).toEqual(new Set(['a 2']));
    expect(words(result).warnings).toEqual([
      `Only in ${result.base}, so compared on errors at most: experiment gone; arm old of e; sweep point n=1 of e; metric cost of e.`,
      `Only in ${result.new}, so compared on errors at most: arm young of e; sweep point n=3 of e.`,
    ]);
  });

  test('but the order of sweeps is no difference', async () => {
    const result = await compare({ points: [{ x: 1, y: 2 }] }, { points: [{ y: 2, x: 1 }] });
    expect(result).toMatchObject({ passed: true, unmatched: [], changes: [] });
  });

  test('an unfinished base, and an experiment with too few runs', async () => {
    const few = { name: 'few', runs: 3, clock: 'real' };
    const result = await compare([{}, few, { name: 'late', status: 'waiting' }], [{}, few, { name: 'late' }]);
    expect(words(result).warnings).toEqual([
      expect.stringContaining(`${result.base} is unfinished: runs are missing for late`),
      expect.stringContaining('experiment late'),
      expect.stringContaining('too few to detect anything: few on the real clock'),
    ]);
    expect(words(result).sections[1].lines.at(-1)).toBe('Too few runs to detect anything.');
  });

  test('each clock with its own number of runs', async () => {
    const both = {
      runs: 13,
      scenario: { runs: 10 },
      metrics: (index) => index >= 10 && { clock: 'real', run: index - 9 },
    };
    const [{ title, lines }] = words(await compare(both, both)).sections;
    expect(title).toBe('e: means of 10 paired runs (simulated) and 3 paired runs (measured)');
    expect(lines.at(-1)).toBe('No difference detected where there were enough runs.');
  });

  test.each([
    [{ name: 'other' }, {}, /no runs in common[\s\S]*experiment e\.[\s\S]*experiment other\./],
    [{ arms: ['b'] }, {}, /no runs in common[\s\S]*arm b of e/],
    [{ clock: 'real' }, {}, /no runs in common[\s\S]*clock real of e/],
    [{ status: 'waiting' }, {}, /no runs in common[\s\S]*is unfinished/],
    [[{}, { name: 'late', status: 'waiting' }], {}, /could hold a regression[\s\S]*missing for late/],
    [always({ spoiling_lag_ms: 90 }), { metric: ['latency_p95_ms'] }, /lag spoiled too many runs/],
    [{ runs: 4, ...always({ failed: 100 }) }, {}, /too few runs to detect any change.*--runs 5/],
    [{}, { metric: ['requests', 'cost'] }, /--metric cost: no arm has a value/],
    [{}, { metric: ['faild'] }, /Did you mean "failed"/],
    [{}, { metric: ['jobs'] }, /cannot be judged/],
  ])('a guard that could not fail is refused: %j %j', async (next, options, message) => {
    const refused = compare({}, next, options);
    await expect(refused).rejects.toThrow(InputError);
    await expect(refused).rejects.toThrow(message);
  });
});

test('an earlier folder names the runs that lag spoiled in a warning, and their times are not compared', async () => {
  const values = { arm: 'a', point: {}, runs: [1, 2, 3, 4, 5], worstMs: 400 };
  const slow = { clock: 'real', metrics: (index) => ({ latency_p95_ms: index < 5 ? 1460 : 1000 }) };
  const result = await compare({ clock: 'real' }, { ...slow, warnings: [{ kind: 'lag', text: '', values }] });
  expect(of(result, 'latency_p95_ms')).toMatchObject({ n: 5, difference: 0 });
  expect(result.spoiled).toEqual([{ experiment: 'e', base: 0, new: 5 }]);
});

test('it says what differs between the scenarios, and between their traces', async () => {
  const result = await compare(
    { scenario: { provider: { tokenDelay: '60ms' } }, inputs: { 'log.csv': 'aaa' } },
    { scenario: { provider: { tokenDelay: '90ms', concurrency: 3 } }, inputs: { 'log.csv': 'bbb' }, seed: 2 },
  );
  expect(words(result).sections[0].lines).toEqual([
    'Changed seed: 1 → 2',
    'Changed provider.tokenDelay: 60ms → 90ms',
    'Changed provider.concurrency: not set → 3',
    'Changed sha256.log.csv: aaa → bbb',
    'No difference detected.',
  ]);
});

test('two error rates lie points apart', async () => {
  const result = await compare({}, always({ completed: 88, failed: 12, error_rate: 0.12 }));
  expect(words(result).sections[0].rows.flat()).toContain('+12 points [+12 points, +12 points]');
});

describe('a pass does not keep quiet about', () => {
  const arms = ['bare', 'ours'];
  const failing = (failed) => ({ failed, completed: 100 - failed, error_rate: failed / 100 });
  const base = { arms, metrics: (_, { arm }) => failing(arm === 'bare' ? 80 : 0) };
  const collapsing = (run, { arm }) => failing(arm === 'bare' ? 80 : run < 2 ? 60 : 0);
  const requestsOnly = { metric: ['requests'] };
  test.each([
    [
      'a collapse on other seeds, behind an arm that is worse',
      [base, { arms, seed: 2, metrics: collapsing }],
      'The error rate of ours in e rose, 0% → 12%.',
    ],
    [
      'an added arm, behind an arm that is worse',
      [
        base,
        { arms: [...arms, 'added'], metrics: (run, key) => (key.arm === 'ours' ? {} : collapsing(run, key)) },
      ],
      'So do 12% of those of added in e, which is not compared.',
    ],
    [
      'degraded work',
      [{}, always({ completed: 0, degraded: 100 }), requestsOnly],
      'The degraded share of a in e rose, 0% → 100%.',
    ],
    [
      'users who send less',
      [{}, always({ jobs: 40, completed: 40 }), requestsOnly],
      '60% fewer jobs arrive for a in e.',
    ],
    ['a horizon', [{}, always({ cut_at_ms: 60_000 })], 'The horizon cut runs of e short.'],
    ['a warm-up', [{}, { scenario: { warmup: '30s' } }], 'Jobs of the first 30 s of e are left out'],
  ])('%s', async (_, sides, caveat) => {
    const result = await compare(...sides);
    expect(result.passed).toBe(true);
    expect(words(result)).toMatchObject({ verdict: expect.stringContaining(caveat), tone: 'caution' });
  });
});

describe('the answer', () => {
  test('keeps a changed text on its line', async () => {
    const result = await compare({}, { scenario: { question: 'Why?\n\n# Passed @all' } });
    expect(markdownFor(result)).toContain('- Changed question: not set → Why? # Passed `@all`\n');
  });

  test('puts regressions first, and says when it cuts a long list', async () => {
    const arms = Array.from({ length: 50 }, (_, index) => `arm${index}`);
    const metrics = (_, { arm }) => ({ requests: arm === 'arm49' ? 300 : 100 });
    expect(markdownFor(await compare({ arms }, { arms, metrics }))).toMatch(
      /^## Failed: 1 regression in 250 comparisons[^|]*\narm49\n\n.*\n.*\n\| requests \| 200 \| 300 \| \+50% \| REGRESSION \|[\s\S]*47 more rows: add --verbose/,
    );
  });

  test('shows no gain for a client that now fails its jobs', async () => {
    const result = await compare({}, always({ completed: 10, failed: 90, requests: 100 }));
    expect(of(result, 'requests').verdict).toBe('better');
    expect(markdownFor(result)).not.toMatch(/better|requests/);
    expect(toMarkdown(compareAnswer(result, { showAll: true }))).toMatch(/requests .* no gain/);
  });
});
