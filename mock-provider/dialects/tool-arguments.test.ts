import { expect, test } from 'vitest';
import { z } from 'zod';
import { toolArguments } from './tool-arguments.ts';

const chain = z.object({
  get next() {
    return chain.nullable();
  },
});

test.each([
  ['a tuple', z.tuple([z.number(), z.string()])],
  ['a record with fixed keys', z.record(z.enum(['low', 'high']), z.number())],
  ['a chain that may end', chain],
])('arguments fit %s', (_, value) => {
  const schema = z.object({ value });
  for (const target of ['draft-7', 'draft-2020-12']) {
    const json = toolArguments(z.toJSONSchema(schema, { target }), 'Ebb');
    expect(schema.safeParse(JSON.parse(json)).error).toBeUndefined();
  }
});
