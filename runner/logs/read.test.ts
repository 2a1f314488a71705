import { describe, expect, test } from 'vitest';
import { read } from './testing/files.ts';

const rows = [
  ['2024-03-14 23:59:58.5000000', 300, 40],
  ['2024-03-14 23:59:59.7500001', 1250, 0],
  ['2024-03-14 23:59:59.7500001', 12, 7],
  ['2024-03-15 00:00:02.0000000', 90, 16],
];
const header = ['TIMESTAMP', 'ContextTokens', 'GeneratedTokens'];
const csv = (table, delimiter = ',') => table.map((row) => `${row.join(delimiter)}\n`).join('');
const clean = csv([header, ...rows]);
const timed = (first, tied, last) =>
  rows.map(([, ...tokens], row) => [[first, tied, tied, last][row], ...tokens]);
const jsonLines = (table, toObject) => table.map((row) => JSON.stringify(toObject(row))).join('\n');
const mooncake = jsonLines(timed(500, 1750.0001, 4000), ([timestamp, input_length, output_length]) => ({
  timestamp,
  input_length,
  output_length,
  hash_ids: [1, 2],
}));
const burst = csv([['Timestamp', 'Request tokens', 'Response tokens'], ...timed(5, 6.2500001, 8.5)]);
const columns = { time: 'at', inputTokens: 'in', outputTokens: 'out' };

test('keeps every row, with its tokens and all seven decimals', async () => {
  const { timesMs, inputTokens, outputTokens } = await read(clean);
  const requests = [...timesMs].map((time, row) => [time, inputTokens[row], outputTokens[row]]);
  expect([...timesMs]).toEqual([0, 1250.0001, 1250.0001, 3500]);
  expect(requests).toEqual(
    expect.arrayContaining([
      [0, 300, 40],
      [1250.0001, 1250, 0],
      [1250.0001, 12, 7],
      [3500, 90, 16],
    ]),
  );
});

describe('gives the same trace as the clean file', () => {
  test.each([
    ['Mooncake', mooncake],
    ['Mooncake in capitals under a comment', `# March\n\n${mooncake.toUpperCase()}`],
    ['an indented array', JSON.stringify(JSON.parse(`[${mooncake.replaceAll('\n', ',')}]`), null, 2)],
    ['obvious names', csv([['Timestamp', 'Input tokens', 'completion_tokens'], ...rows])],
    ['BurstGPT', burst],
    ['BurstGPT in lower case', burst.toLowerCase()],
    ['a byte order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['semicolons and decimal commas', burst.replaceAll(',', ';').replaceAll('.', ',')],
    [
      'tabs, with an empty first column',
      csv(
        [header, ...rows].map((row) => ['', ...row]),
        '\t',
      ),
    ],
    ['padded and quoted cells', csv([header, ...rows].map((row) => row.map((cell) => ` "${cell}" `)))],
    ['a title with a stray quote', `Traffic, 19" rack\n\n${clean}`],
    ['empty rows', clean.replaceAll('\n', '\n,,\n \n\n')],
    ['thousands', clean.replace('1250', '"1,250"')],
    ['thousands with a point', clean.replaceAll(',', ';').replace('1250', '1.250')],
    ['counts with decimals', clean.replace(',300,', ',300.0,')],
    ['newest first', csv([header, ...rows.toReversed()])],
    ['newest first by a stable sort', csv([header, rows[3], rows[1], rows[2], rows[0]])],
    ...[
      ['2024-03-15T05:29:58.5+05:30', '2024-03-14T23:59:59.7500001Z', '2024-03-14T16:00:02-0800'],
      ['14.03.2024 23:59:58.5', '14.03.2024 23:59:59.7500001', '15.03.2024 00:00:02'],
      ['3/14/2024 11:59:58.5 PM', '3/14/2024 11:59:59.7500001 PM', '3/15/2024 12:00:02 AM'],
      ['"Mar 14, 2024 @ 23:59:58.500"', '14 March 2024 23:59:59.7500001', '15/Mar/2024:00:00:02 +0000'],
    ].map((times) => [`dates like ${times[0]}`, csv([header, ...timed(...times)])]),
    [
      'nanoseconds since 1970',
      csv([
        ['at', 'in', 'out'],
        ...timed('1710460798500000000', '1710460799750000100', '1710460802000000000'),
      ]),
      { columns, timeUnit: 'ns' },
    ],
    [
      'nested JSON',
      jsonLines(rows, ([at, sent, got]) => ({ at, usage: { sent, got } })),
      { columns: { time: 'at', inputTokens: 'usage.sent', outputTokens: 'usage.got' } },
    ],
  ])('%s', async (_, content, options) => {
    expect({ ...(await read(content, options)), assumedUnit: undefined }).toEqual(await read(clean));
  });
});

test.each([
  ['02.0000000', '02.0000001'],
  [',90,', ',91,'],
  [',16', ',17'],
])('the hash changes when %s becomes %s', async (from, to) => {
  expect((await read(clean.replace(from, to))).sha256).not.toBe((await read(clean)).sha256);
});

test.each([
  ['01/02/2024\n02/02/2024', { dateOrder: 'dmy' }, 86_400_000],
  ['01/02/2024\n02/02/2024', { dateOrder: 'mdy' }, 31 * 86_400_000],
  ['12/02/2024\n13/02/2024', {}, 86_400_000],
  ['0\n1,234', { timeUnit: 'ms', decimalMark: ',' }, 1.234],
  ['0\n1,234', { timeUnit: 'ms', decimalMark: '.' }, 1234],
  ['1,234\n1,5', { timeUnit: 's' }, 266],
])('times %j with %j lie %f ms apart', async (times, options, apart) => {
  expect(await read(`at\n${times}`, { columns: { time: 'at' }, ...options })).toStrictEqual({
    timesMs: Float64Array.of(0, apart),
    sha256: expect.any(String),
  });
});
