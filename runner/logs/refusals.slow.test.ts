import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratch } from '../../cli/testing/scratch.ts';
import { InputError } from '../../lib/input/errors.ts';
import { readTrace } from './read.ts';
import { read } from './testing/files.ts';

const azure = 'TIMESTAMP,ContextTokens,GeneratedTokens\n';
const burst = 'Timestamp,Request tokens,Response tokens\n';
const semicolons = burst.replaceAll(',', ';');
const mooncake = '{"timestamp":0,"input_length":1,"output_length":2}\n';

async function refusal(reading) {
  const error = await reading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

test.each(
  [
    [
      /trace.txt, line 5, column "Request tokens": the value is not a number/,
      `Title\r\n${burst}1,2,3\r\n\r\n2,many,3`,
    ],
    [/line 2, column "Request tokens": "-2" is not a number of 0 or more/, `${burst}1,-2,3`],
    [/line 2, column "Request tokens": "1.234" is not a whole number/, `${burst}1,1.234,3`],
    [/line 2, column "Timestamp": the value is missing/, `${burst},2,3`],
    [/line 2, column "Response tokens".*10,000,000 tokens/, `${burst}1,2,10000001`],
    [/line 2, column "Timestamp": "1.234".*workload.trace.decimalMark/, `${semicolons}1.234;2;3`],
    [/line 2, column "Request tokens": "1,000".*decimalMark/, `${semicolons}1;1,000;3`],
    [/line 3, column "Timestamp": "2,5" does not fit/, `${semicolons}1.5;2;3\n2,5;2;3`],
    [/line 2, column "Timestamp".*lost its last digits/, `${burst}1.71046E+09,2,3`],
    [/line 2, column "TIMESTAMP".*workload.trace.dateOrder/, `${azure}01/02/2024 10:00,2,3`],
    [/line 2, column "TIMESTAMP".*workload.trace.dateOrder/, `${azure}24/02/01 10:00,2,3`],
    [/line 3.*not a real date.*dmy/, `${azure}13/02/2024,2,3\n02/13/2024,2,3`],
    [/line 2.*not a real date/, `${azure}2023-02-29 10:00,2,3`],
    [/line 2.*"15:46.7" is not a date/, `${azure}15:46.7,2,3`],
    [/line 2.*workload.trace.timeUnit/, 'at\n5', { columns: { time: 'at' } }],
    [/line 2: 4 cells under a header of 3/, `${burst}1,1,234,3`],
    [/line 3, column 2: a quote/, `${burst}1,2,3\n2,"2,3\n3,2,3\n`],
    [/line 1: data stands above the header/, `1,2,3\n${burst}2,2,3`],
    [/line 1: two columns are named/, `timestamp,${burst}1,1,2,3`],
    [/line 2: the columns \(at, size\).*workload.trace.columns/, 'Title\nat,size\n1,2'],
    [/columns.time. Did you mean "created"/, 'created;size\n1;2', { columns: { time: 'creatd' } }],
    [/line 2: the row is not a whole JSON object/, `${mooncake}{"timestamp":1,`],
    [/line 3: .*cut short/, `[\n${mooncake}`],
    [/line 2, column "timestamp": the value is missing/, `${mooncake}{"input_length":1}`],
    [/line 2.*unknown unit/, `${burst}900000000000,2,3`],
    [/line 3.*not in the unit of the rows above/, `${burst}1710439546,2,3\n1710439547000,2,3`],
    [/is empty/, '\uFEFF\n'],
    [/no rows/, `${azure},,\n`],
    [/damaged gzip/, gzipSync(azure).subarray(0, 20)],
    [
      /unpacks to be larger than 256 MB/,
      Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(2 ** 20, '1')))),
    ],
    [/10,000,000 characters on line 2/, gzipSync(burst + ','.repeat(10_000_001))],
    [/is a workbook/, Buffer.from('PK\x03\x04\x14\0')],
    [/is an Excel workbook/, Buffer.from('d0cf11e0a1b11ae1', 'hex')],
    [/is a Parquet file/, 'PAR1\x15\x04'],
    [/line 2.*"46027.4167" looks like a spreadsheet's serial date/, `${azure}46027.4167,2,3\n46027.4168,2,3`],
    [/line 3: this is a row of totals/, `${burst}1,2,3\nTotal,2,3`],
    [/line 8: this is a row of totals/, `${burst}${'1,2,3\n'.repeat(6)},12,18`],
    [/UTF-16/, Buffer.from(azure, 'utf16le')],
    [/5,000,000 rows/, burst + '1,2,3\n'.repeat(5_001_000)],
    [/10,000,000 characters on line 2/, burst + ','.repeat(10_000_001)],
  ].map(([message, content, options]) => ({ message, content, options })),
)('$message', async ({ message, content, options }) => {
  expect(await refusal(read(content, options))).toMatch(message);
});

test('a missing file, a directory and an oversized file', async () => {
  const folder = scratch();
  const large = join(folder, 'large.csv');
  expect(await refusal(readTrace(large, {}))).toMatch(/large.csv: .*does not exist/);
  expect(await refusal(readTrace(folder, {}))).toMatch(/not a directory/);
  writeFileSync(large, '');
  truncateSync(large, 256 * 2 ** 20 + 1);
  expect(await refusal(readTrace(large, {}))).toMatch(/256 MB/);
});
