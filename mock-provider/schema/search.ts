// Looks for values that fit a JSON Schema. It proposes values from the keywords that say what to build, and
// the validator, which also knows those that say what to avoid, has the last word on each.

import { InputError } from '../../lib/input/errors.ts';
import { isObject } from '../../lib/input/values.ts';
import { lowerBound, numbers, strings, upperBound } from './scalars.ts';
import { ENDLESS, MOST_NESTED, ruleForItem, type Schema, type Validator } from './validator.ts';

/** After this many misfits in a row, a type of value is given up. */
const MOST_MISSES = 100;
/** With no `type`, these keywords say what was meant. */
const TYPE_SIGNS = {
  object: ['properties', 'required', 'additionalProperties'],
  array: ['items', 'prefixItems'],
  number: ['minimum', 'maximum'],
};
const TYPES = ['string', 'number', 'boolean', 'object', 'array', 'null'];

type Values = Generator<unknown, void>;

export class ValueSearch {
  /** Whether some value was given up only because it would have been nested too deeply. */
  wasTooDeep = false;
  /** For each schema, the most levels within which it is known to have no value. */
  private readonly barren = new Map<unknown, number>();

  constructor(
    private readonly validator: Validator,
    /** Whether to give optional properties too, and an entry to a list or a map that may be empty. */
    private readonly isGenerous: boolean,
  ) {}

  /** Values that fit all the `given` schemas, with at most `levels` of lists and objects. */
  *values(given: unknown[], levels: number): Values {
    const rules = given.filter((rule) => rule !== undefined);
    const key = rules.length === 1 ? rules[0] : undefined;
    if (levels < 0) this.wasTooDeep = true;
    if (levels <= (this.barren.get(key) ?? -1)) return;
    let isBarren = true;
    for (const parts of this.branches(rules, [], 0)) {
      for (const proposals of this.proposals(parts, levels)) {
        let misses = 0;
        for (const value of proposals) {
          this.validator.effort.spend();
          if (rules.every((rule) => this.validator.fits(value, rule))) {
            isBarren = false;
            misses = 0;
            yield value;
          } else if (++misses === MOST_MISSES) break;
        }
      }
    }
    if (isBarren && key !== undefined) this.barren.set(key, levels);
  }

  /** For each way through the references and choices, the schemas that then apply to the value. */
  private *branches(pending: unknown[], parts: Schema[], depth: number): Generator<Schema[]> {
    const { validator } = this;
    validator.effort.spend(pending.length + parts.length);
    if (depth > MOST_NESTED) throw new InputError(ENDLESS);
    const [schema, ...rest] = pending;
    if (pending.length === 0) yield parts;
    else if (isObject(schema) && !parts.includes(schema)) {
      const { $ref, allOf, anyOf, oneOf } = schema;
      const next = [
        ...(typeof $ref === 'string' ? [validator.resolve($ref)] : []),
        ...validator.list(allOf),
        ...(anyOf && oneOf ? [{ oneOf }] : []),
        ...('if' in schema ? [{ anyOf: [{ allOf: [schema.if, schema.then] }, schema.else] }] : []),
        ...rest,
      ];
      const options = anyOf ?? oneOf;
      for (const option of Array.isArray(options) ? options : [true])
        yield* this.branches(option === true ? next : [option, ...next], [...parts, schema], depth + 1);
    } else if (schema !== false) yield* this.branches(rest, parts, depth + 1);
  }

  /** A series of values for each type that is allowed. */
  private *proposals(parts: Schema[], levels: number): Generator<Iterable<unknown>> {
    const { validator } = this;
    const listed = parts.find((part) => 'const' in part || Array.isArray(part.enum));
    if (listed) {
      for (const value of 'const' in listed ? [listed.const] : (listed.enum as unknown[])) {
        validator.effort.spend(JSON.stringify(value).length / 4);
        yield [value];
      }
      return;
    }
    for (const type of this.types(parts)) {
      if (type === 'string') yield strings(parts, validator);
      else if (type === 'number') yield numbers(parts);
      else if (type === 'boolean') yield [true, false];
      else if (type === 'object') yield this.objects(parts, levels - 1);
      else if (type === 'array') yield this.arrays(parts, levels - 1);
      else yield [null];
    }
  }

  private types(parts: Schema[]): string[] {
    const meant = Object.entries(TYPE_SIGNS)
      .filter(([, signs]) => parts.some((part) => signs.some((sign) => sign in part)))
      .map(([type]) => type);
    const stated = parts
      .filter(({ type }) => type !== undefined)
      .map(({ type }) =>
        this.validator.list([type].flat()).map((each) => (each === 'integer' ? 'number' : each)),
      );
    return [...new Set([...meant, ...TYPES])].filter((type) => stated.every((types) => types.includes(type)));
  }

  private *arrays(parts: Schema[], levels: number): Generator<unknown[]> {
    const containing = parts.filter((part) => 'contains' in part);
    const contained = containing.length > 0 ? lowerBound(containing, ['minContains'], 1) : 0;
    const least = Math.max(lowerBound(parts, ['minItems']), contained);
    const tuples = parts.map(
      ({ prefixItems, items }) => [prefixItems, items].find(Array.isArray)?.length ?? 0,
    );
    const wanted = Math.min(
      Math.max(least, Number(this.isGenerous), ...tuples),
      upperBound(parts, ['maxItems']),
    );
    const taken = parts.some((part) => part.uniqueItems) ? new Set<string>() : undefined;
    const series: Values[] = [];
    const items: unknown[] = [];
    this.validator.effort.spend(wanted);
    for (let index = 0; index < wanted; index++) {
      const rules = parts.map((part) => ruleForItem(part, index));
      if (index < contained) rules.push(...containing.map((part) => part.contains));
      // Past the tuple all items have one schema, so distinct ones go on through one series.
      const goesOn = taken && index > Math.max(contained, ...tuples);
      const values = goesOn ? (series[index - 1] as Values) : this.values(rules, levels);
      const item = taken ? this.nextNew(values, taken) : values.next().value;
      if (item === undefined) break;
      series.push(values);
      items.push(item);
    }
    if (items.length < least) return;
    yield* variations(items, series);
    if (items.length > least) yield items.slice(0, least);
  }

  private nextNew(values: Values, taken: Set<string>): unknown {
    for (let next = values.next(); !next.done; next = values.next()) {
      const { size } = taken;
      if (taken.add(this.validator.canonical(next.value)).size > size) return next.value;
    }
    return undefined;
  }

  private *objects(parts: Schema[], levels: number): Generator<Schema> {
    const { validator } = this;
    const required = new Set<string>();
    const requireFrom = (schema: unknown): void => {
      for (const key of validator.list(Object(schema).required))
        if (typeof key === 'string') required.add(key);
    };
    parts.forEach(requireFrom);
    for (const [key, rule] of parts.flatMap((part) => validator.dependencies(part)))
      if (required.has(key)) requireFrom(rule);
    const declared = parts.flatMap((part) => validator.entries(part.properties).map(([key]) => key));
    const isMap = declared.length === 0 && parts.some((part) => isObject(part.additionalProperties));
    const least = lowerBound(parts, ['minProperties'], Number(this.isGenerous && isMap));
    const wanted = this.isGenerous ? upperBound(parts, ['maxProperties']) : least;
    const found = new Map<string, { value: unknown; values: Values }>();
    const add = (key: string): boolean => {
      if (found.has(key)) return false;
      validator.effort.spend(key.length / 4);
      const values = this.values(
        parts.flatMap((part) => validator.rulesForKey(part, key)),
        levels,
      );
      const { value } = values.next();
      if (value !== undefined) found.set(key, { value, values });
      return value !== undefined;
    };
    if (![...required].every(add)) return;
    for (const key of declared) if (found.size < wanted) add(key);
    const names = this.values([{ type: 'string' }, ...parts.map((part) => part.propertyNames)], 0);
    for (let misses = 0; found.size < least && misses < MOST_MISSES; )
      if (!add(JSON.parse(JSON.stringify(names.next().value ?? '')))) misses++;

    // A model writes the properties in the order in which the schema has them.
    const keys = [...new Set([...declared, ...found.keys()])].filter((key) => found.has(key));
    const chosen = keys.map((key) => found.get(key) as { value: unknown; values: Values });
    for (const values of variations(
      chosen.map(({ value }) => value),
      chosen.map((each) => each.values),
    ))
      yield Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  }
}

/** `first`, and then copies in which each member in turn takes the next value of its series. */
function* variations(first: unknown[], series: Values[]): Generator<unknown[]> {
  yield first;
  for (let hasMore = true; hasMore; ) {
    hasMore = false;
    for (const [index, values] of series.entries()) {
      const { value } = values.next();
      if (value === undefined) continue;
      hasMore = true;
      yield first.map((member, at) => (at === index ? value : member));
    }
  }
}
