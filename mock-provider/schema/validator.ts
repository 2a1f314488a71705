// Whether a value fits a JSON Schema of draft 7 or 2020-12. `format` and `unevaluated…` are not checked.

import { InputError } from '../../lib/input/errors.ts';
import { isObject } from '../../lib/input/values.ts';
import { Effort } from './effort.ts';
import { Pattern } from './pattern.ts';

/** A client wrote it, so a keyword may hold anything. */
export type Schema = Record<string, unknown>;

/** Of schemas within schemas, through references too. It keeps a cycle from filling the stack. */
export const MOST_NESTED = 200;
export const ENDLESS = 'never ends, or is nested too deeply';

/** A string that the schema leaves free but for its length, so that it can hold the answer. */
export class FreeText {
  constructor(
    public text: string,
    readonly minLength: number,
    readonly maxLength: number,
  ) {}

  toJSON(): string {
    return this.text;
  }
}

export class Validator {
  effort = new Effort();
  private readonly patterns = new Map<string, Pattern>();

  constructor(readonly root: unknown) {}

  fits(given: unknown, rule: unknown, depth = 0): boolean {
    this.effort.spend();
    if (depth > MOST_NESTED) throw new InputError(ENDLESS);
    if (!isObject(rule)) return rule !== false;
    const value = given instanceof FreeText ? given.text : given;
    const also = (other: unknown): boolean => this.fits(value, other, depth + 1);
    const { type, $ref, allOf, anyOf, oneOf } = rule;
    return (
      (type === undefined || this.list([type].flat()).some((each) => hasType(value, each))) &&
      (!('const' in rule) || this.isAmong(value, [rule.const])) &&
      (!Array.isArray(rule.enum) || this.isAmong(value, rule.enum)) &&
      this.fitsOwnType(value, rule, depth + 1) &&
      (typeof $ref !== 'string' || also(this.resolve($ref))) &&
      this.list(allOf).every(also) &&
      (!Array.isArray(anyOf) || anyOf.some(also)) &&
      (!Array.isArray(oneOf) || oneOf.filter(also).length === 1) &&
      (!('not' in rule) || !also(rule.not)) &&
      (!('if' in rule) || also(also(rule.if) ? rule.then : rule.else))
    );
  }

  resolve(reference: string): unknown {
    this.effort.spend(reference.length / 16);
    const [start, ...keys] = reference.split('/');
    const found = keys.reduce((at: unknown, key) => own(at, unescaped(key)), this.root);
    if (start !== '#' || found === undefined)
      throw new InputError(`has a $ref that leads to no part of it: ${reference.slice(0, 100)}`);
    return found;
  }

  pattern(source: string): Pattern {
    const pattern = this.patterns.get(source) ?? new Pattern(source, this.effort);
    this.patterns.set(source, pattern);
    return pattern;
  }

  /** The schemas that one property of an object must fit. */
  rulesForKey(schema: Schema, key: string): unknown[] {
    const rules = this.entries(schema.patternProperties)
      .filter(([source]) => this.pattern(source).matches(key, this.effort))
      .map(([, rule]) => rule);
    const named = own(schema.properties, key);
    if (named !== undefined) rules.push(named);
    return rules.length > 0 ? rules : [schema.additionalProperties];
  }

  /** What an object must also fit once it has a key, by key. */
  dependencies({ dependencies, dependentRequired, dependentSchemas }: Schema): [string, unknown][] {
    return [dependencies, dependentRequired, dependentSchemas]
      .flatMap((each) => this.entries(each))
      .map(([key, rule]) => [key, Array.isArray(rule) ? { required: rule } : rule]);
  }

  /** A keyword's list, paid for. */
  list(keyword: unknown): unknown[] {
    if (!Array.isArray(keyword)) return [];
    this.effort.spend(keyword.length);
    return keyword;
  }

  entries(keyword: unknown): [string, unknown][] {
    return isObject(keyword) ? (this.list(Object.entries(keyword)) as [string, unknown][]) : [];
  }

  /** The same text for equal values, whatever the order of their keys. */
  canonical(value: unknown): string {
    const json = JSON.stringify(value, (_, inner) =>
      isObject(inner) ? Object.fromEntries(this.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
    );
    this.effort.spend(json.length / 4);
    return json;
  }

  private isAmong(value: unknown, allowed: unknown[]): boolean {
    this.effort.spend(allowed.length / 16);
    if (typeof value !== 'object' || value === null) return allowed.includes(value);
    const json = this.canonical(value);
    return allowed.some((each) => this.canonical(each) === json);
  }

  private fitsOwnType(value: unknown, schema: Schema, depth: number): boolean {
    if (typeof value === 'number') return fitsNumber(value, schema);
    if (Array.isArray(value)) return this.fitsArray(value, schema, depth);
    if (isObject(value)) return this.fitsObject(value, schema, depth);
    if (typeof value !== 'string') return true;
    const { minLength, maxLength, pattern } = schema;
    if (minLength !== undefined || maxLength !== undefined) {
      this.effort.spend(value.length / 16);
      if (!isWithin([...value].length, minLength, maxLength)) return false;
    }
    return typeof pattern !== 'string' || this.pattern(pattern).matches(value, this.effort);
  }

  private fitsArray(items: unknown[], schema: Schema, depth: number): boolean {
    const { contains, minContains = 1, maxContains } = schema;
    return (
      isWithin(items.length, schema.minItems, schema.maxItems) &&
      items.every((item, index) => this.fits(item, ruleForItem(schema, index), depth)) &&
      (!schema.uniqueItems || new Set(items.map((item) => this.canonical(item))).size === items.length) &&
      (contains === undefined ||
        isWithin(items.filter((item) => this.fits(item, contains, depth)).length, minContains, maxContains))
    );
  }

  private fitsObject(object: Schema, schema: Schema, depth: number): boolean {
    const has = (key: unknown): boolean => typeof key !== 'string' || Object.hasOwn(object, key);
    const entries = this.entries(object);
    return (
      isWithin(entries.length, schema.minProperties, schema.maxProperties) &&
      this.list(schema.required).every(has) &&
      entries.every(
        ([key, value]) =>
          this.fits(key, schema.propertyNames, depth) &&
          this.rulesForKey(schema, key).every((rule) => this.fits(value, rule, depth)),
      ) &&
      this.dependencies(schema).every(([key, rule]) => !has(key) || this.fits(object, rule, depth))
    );
  }
}

export function ruleForItem({ prefixItems, items, additionalItems }: Schema, index: number): unknown {
  if (Array.isArray(items)) return items[index] ?? additionalItems;
  return (Array.isArray(prefixItems) ? prefixItems[index] : undefined) ?? items;
}

function own(parent: unknown, key: string): unknown {
  return Object.hasOwn(Object(parent), key) ? Object(parent)[key] : undefined;
}

/** A key of a JSON Pointer, which a `$ref` holds as a URI's fragment. */
function unescaped(key: string): string {
  const decoded = new URLSearchParams(`key=${key.replace(/[+&]/g, encodeURIComponent)}`).get('key') ?? '';
  return decoded.replaceAll('~1', '/').replaceAll('~0', '~');
}

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  if (value === null) return type === 'null';
  return type === (Array.isArray(value) ? 'array' : typeof value);
}

function isWithin(count: number, least: unknown, most: unknown): boolean {
  return !(typeof least === 'number' && count < least) && !(typeof most === 'number' && count > most);
}

function fitsNumber(value: number, schema: Schema): boolean {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  // OpenAPI 3.0 has these two as flags on the plain bounds.
  const above = exclusiveMinimum === true ? minimum : exclusiveMinimum;
  const below = exclusiveMaximum === true ? maximum : exclusiveMaximum;
  const multiple = typeof multipleOf === 'number' ? value / multipleOf : 0;
  return (
    Number.isFinite(value) &&
    isWithin(value, minimum, maximum) &&
    isWithin(value, above, below) &&
    value !== above &&
    value !== below &&
    Math.abs(multiple - Math.round(multiple)) < 1e-9
  );
}
