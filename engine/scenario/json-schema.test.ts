import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { jsonSchema } from './testing/json-schema.ts';

const FILE = fileURLToPath(new URL('../../docs/scenario.schema.json', import.meta.url));

test('the shipped JSON Schema is the one that the code gives', async () => {
  await expect(
    `${JSON.stringify(jsonSchema(), null, 2)}\n`,
    'docs/scenario.schema.json is stale. Regenerate it: npx vitest run json-schema --update',
  ).toMatchFileSnapshot(FILE);
});

test('it spells defaults as a scenario does', () => {
  const { provider, runs } = jsonSchema().properties;
  expect([
    provider.properties.tokenDelay.default,
    provider.properties.slowdown.default,
    runs.default,
  ]).toEqual(['60ms', '0ms', 30]);
});

test("an arm's provider has the provider's keys", () => {
  const schema = jsonSchema();
  const [{ $ref }] = schema.properties.arms.additionalProperties.properties.provider.allOf;
  const target = $ref
    .split('/')
    .slice(1)
    .reduce((node, key) => node[key], schema);
  expect(target).toMatchObject({ properties: { concurrency: {}, faults: {} }, additionalProperties: false });
});

test('only workload and arms are required, and no pattern needs Unicode properties', () => {
  expect(jsonSchema().required).toEqual(['workload', 'arms']);
  expect(JSON.stringify(jsonSchema())).not.toMatch(/\\[pP]\{/);
});
