import * as z from 'zod';
import { scenarioSchema } from '../schema.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** `\p{Cc}`, which only some validators' regular expressions know. */
const CONTROLS = '\\x00-\\x1f\\x7f-\\x9f';

/** The content of `docs/scenario.schema.json`, in the draft that most editors read. */
export function jsonSchema(): JsonSchema {
  const schema = z.toJSONSchema(scenarioSchema, { io: 'input', target: 'draft-7', override });
  const { arms } = schema.properties as { arms: { additionalProperties: JsonSchema } };
  const { provider } = arms.additionalProperties.properties as { provider: JsonSchema };
  // The code checks an arm's provider only after merging it into the scenario's.
  provider.allOf = [{ $ref: '#/properties/provider' }];
  return { $schema: schema.$schema, title: 'Tidegauge scenario', ...schema };
}

function override({ zodSchema, jsonSchema: node }: { zodSchema: unknown; jsonSchema: JsonSchema }): void {
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (node.pattern)
    node.pattern = node.pattern.replaceAll('\\P{Cc}', '[^\\p{Cc}]').replaceAll('\\p{Cc}', CONTROLS);
  // Zod leaves out the default of a duration, which it holds in milliseconds.
  if (zodSchema instanceof z.ZodDefault) node.default ??= z.encode(zodSchema, zodSchema.parse(undefined));
}
