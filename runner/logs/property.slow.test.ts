import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/input/errors.ts';
import { read } from './testing/files.ts';

const azure = 'TIMESTAMP,ContextTokens,GeneratedTokens\n';
const burst = 'Timestamp,Request tokens,Response tokens\n';
const semicolons = burst.replaceAll(',', ';');
const mooncake = '{"timestamp":0,"input_length":1,"output_length":2}\n';

test('any input gives a trace or an InputError', async () => {
  const valid = fc.constantFrom(
    `${azure}2024-03-14 23:59:58.5,1,2\n14/03/2024 1:00 PM,3,4\n`,
    `${semicolons}1,5;2;3\n1e3;1.234;0\n`,
    `${burst}9,"1,234",3\n0.5,4,5\n`,
    mooncake.repeat(2),
    `[\n${mooncake},${mooncake}]`,
    `{"data":[${mooncake},${mooncake}]}`,
  );
  const piece = fc.oneof(
    fc.constantFrom(...'"\n\r\t,;.-e09{}[]', 'e99', 'null', ''),
    fc.string({ unit: 'binary' }),
  );
  const damaged = fc
    .tuple(valid, fc.array(fc.tuple(fc.nat(60), fc.nat(3), piece), { maxLength: 3 }))
    .map(([text, edits]) =>
      edits.reduce((letters, [back, cut, added]) => letters.toSpliced(-back, cut, added), [...text]).join(''),
    );
  const options = fc.record(
    {
      timeUnit: fc.constantFrom('s', 'ns'),
      dateOrder: fc.constantFrom('dmy', 'mdy'),
      decimalMark: fc.constantFrom('.', ','),
    },
    { requiredKeys: [] },
  );
  let traces = 0;
  const content = fc.oneof({ arbitrary: damaged, weight: 9 }, { arbitrary: fc.uint8Array(), weight: 1 });
  const property = fc.asyncProperty(content, options, async (bytes, chosen) => {
    const result = await read(bytes, chosen).catch((error) => error);
    if (result instanceof Error) return result instanceof InputError;
    traces++;
    const { timesMs, inputTokens } = result;
    const isOrdered = timesMs.every((time, row) => Number.isFinite(time) && time >= (timesMs[row - 1] ?? 0));
    return isOrdered && timesMs[0] === 0 && (inputTokens ?? timesMs).length === timesMs.length;
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(traces).toBeGreaterThan(100);
});
