import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { planOfText, saved } from '../testing/scenario-files.ts';

const SCENARIO = {
  provider: { tokenDelay: '1.5s', faults: [{ status: 503, rate: 0.2 }] },
  workload: { herd: 4 },
  arms: { bare: {}, careful: { retry: { attempts: 3, on: 'all' } } },
};
const YAML = stringify(SCENARIO);
const JSON_TEXT = JSON.stringify(SCENARIO, null, 2);

test('a scenario is named after its file, and gets the defaults', async () => {
  const { name, scenario, cells } = await planOfText(YAML, 'morning spike.v2.yaml');
  expect(name).toBe('morning spike.v2');
  expect(scenario).toMatchObject({ runs: 30, seed: 1 });
  expect(cells.map(({ armName }) => armName)).toEqual(['bare', 'careful']);
  expect(cells[1]).toMatchObject({
    provider: { tokenDelay: 1500, concurrency: 'unlimited' },
    arm: { stream: true, retry: { attempts: 3, on: 'all', backoff: 'full-jitter', retryAfter: 'add' } },
    classes: [{ herd: 4, inputTokens: 20, outputTokens: 13 }],
  });
});

describe('a file as people save it is the same scenario', () => {
  test.each([
    ['JSON', JSON_TEXT, 's.json'],
    ['JSON on one line', JSON.stringify(SCENARIO), 's.json'],
    [
      'JSON with tabs, CRLF and a byte order mark',
      `\ufeff${JSON.stringify(SCENARIO, null, '\t').replaceAll('\n', '\r\n')}`,
      's.json',
    ],
    ['JSON with a trailing comma', JSON_TEXT.replace('"herd": 4', '"herd": 4,'), 's.json'],
    ['JSON that names its schema', JSON.stringify({ $schema: 'elsewhere.json', ...SCENARIO }), 's.json'],
    ['.YML', YAML, 's.YML'],
    ['a byte order mark and CRLF', `\ufeff${YAML.replaceAll('\n', '\r\n')}`],
    ['trailing spaces and empty lines', YAML.replaceAll('\n', '  \n\n')],
    ['CR alone', YAML.replaceAll('\n', '\r')],
    ['no last line end', YAML.trimEnd()],
    ['indented as a whole', YAML.replace(/^/gm, '    ')],
    ['document markers and comments', `# A note\n---\n${YAML}...\n`],
    ['blocks with every line commented out', `${YAML}sweep:\n  # workload.herd: [1]\nexpect:\n`],
    ['other spellings of a duration', YAML.replace('1.5s', '1500 ms')],
  ])('%s', async (_, text, name) => {
    expect((await planOfText(text, name)).resolved).toEqual((await planOfText(YAML)).resolved);
  });
});

test('arms that share an anchor can be changed apart', async () => {
  const text =
    'workload: { herd: 1 }\narms:\n  a: &a { retry: { attempts: 2 } }\n  b: *a\n  c: { <<: *a, gate: 1 }';
  const { cells } = await planOfText(text, 's.yaml', 'arms.b.retry.attempts=9');
  expect(cells.map(({ arm }) => [arm.retry.attempts, arm.gate])).toEqual([
    [2, undefined],
    [9, undefined],
    [2, 1],
  ]);
});

test('one anchor may be used in every arm, twice', async () => {
  const others = Array.from({ length: 99 }, (_, index) => `  b${index}: { retry: [*r, *r] }\n`);
  const text = `workload: { herd: 1 }\narms:\n  a: { retry: &r { attempts: 2 } }\n${others.join('')}`;
  expect((await planOfText(text)).cells).toHaveLength(100);
});

test('a trace is found beside the scenario, and its hash is kept', async () => {
  saved('log.csv', 'Timestamp,Request tokens,Response tokens\n10,5,6\n12,7,8\n');
  const { cells, inputs } = await planOfText('workload: { trace: { file: log.csv } }\narms: { a: {} }');
  expect([...cells[0].classes[0].recorded.timesMs]).toEqual([0, 2000]);
  expect(inputs['log.csv']).toMatch(/^[0-9a-f]{64}$/);
});
