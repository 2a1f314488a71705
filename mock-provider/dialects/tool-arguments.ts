// Arguments that fit a tool's JSON Schema, since SDKs check them before they run the tool.

/** Ends a schema that refers to itself, or that asks for a huge list. */
const MOST_VALUES = 1000;
const LONGEST_TEXT = 256;
const FORMATS = new Map<unknown, string>([
  ['date', '2026-01-01'],
  ['date-time', '2026-01-01T00:00:00Z'],
  ['email', 'tide@example.com'],
  ['uri', 'https://example.com/'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);

/** Has only what is required. The first free string holds `text`, so that the answer is still in the call. */
export function toolArguments(parameters: unknown, text: string): string {
  let spare = MOST_VALUES;
  let unused = text;
  const following: string[] = [];

  /** How many of the values that are asked for may still be made. */
  function grant(wanted: number): number {
    const granted = Math.max(0, Math.min(wanted, spare));
    spare -= granted;
    return granted;
  }

  function sample(given: unknown): unknown {
    if (grant(1) < 1) return null;
    const schema = Object(given);
    if (isShort(schema.$ref)) return follow(schema.$ref);
    if ('const' in schema) return plain(schema.const);
    if (Array.isArray(schema.enum)) return plain(schema.enum[0]);
    const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    // A nullable value that refers to its own schema would otherwise never end.
    if (Array.isArray(choices))
      return sample(choices.find((each) => !following.includes(Object(each).$ref)) ?? choices[0]);
    switch ([schema.type].flat()[0]) {
      case 'string':
        return FORMATS.get(schema.format) ?? words(schema.minLength, schema.maxLength);
      case 'integer':
      case 'number':
        return numberIn(schema);
      case 'boolean':
        return true;
      case 'null':
        return null;
      case 'array': {
        const tuple: unknown[] = [schema.prefixItems, schema.items].find(Array.isArray) ?? [];
        const length = grant(numberOr(schema.minItems, tuple.length));
        return Array.from({ length }, (_, index) => sample(tuple[index] ?? schema.items));
      }
      default: {
        const keys: unknown[] = Array.isArray(schema.required) ? schema.required : [];
        const names = keys.slice(0, grant(keys.length)).filter(isShort);
        const properties = Object(schema.properties);
        return Object.fromEntries(
          names.map((key) => [key, sample(properties[key] ?? schema.additionalProperties)]),
        );
      }
    }
  }

  function follow(reference: string): unknown {
    const keys = reference.split('/').slice(1);
    following.push(reference);
    const value = sample(keys.reduce((at: unknown, key) => Object(at)[key], parameters));
    following.pop();
    return value;
  }

  function words(minLength: unknown, maxLength: unknown): string {
    const chosen = unused || 'tide';
    unused = '';
    return chosen
      .padEnd(Math.min(numberOr(minLength, 0), LONGEST_TEXT), ' tide')
      .slice(0, numberOr(maxLength, Number.POSITIVE_INFINITY));
  }

  return JSON.stringify(sample(parameters));
}

/** 1 if that is in range, else the nearest whole number, else the middle. */
function numberIn({ minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Record<string, unknown>): number {
  const above = numberOr(exclusiveMinimum, Number.NEGATIVE_INFINITY);
  const below = numberOr(exclusiveMaximum, Number.POSITIVE_INFINITY);
  const [least, most] = [numberOr(minimum, above), numberOr(maximum, below)];
  const lowest = Math.max(Math.ceil(least), Math.floor(above) + 1);
  const highest = Math.min(Math.floor(most), Math.ceil(below) - 1);
  return lowest <= highest ? Math.min(Math.max(lowest, 1), highest) : (least + most) / 2;
}

function isShort(value: unknown): value is string {
  return typeof value === 'string' && value.length <= LONGEST_TEXT;
}

function numberOr(value: unknown, otherwise: number): number {
  return typeof value === 'number' ? value : otherwise;
}

/** A constant may be used hundreds of times, so a large one is not. */
function plain(value: unknown): unknown {
  return JSON.stringify(value ?? null).length > LONGEST_TEXT ? null : (value ?? null);
}
