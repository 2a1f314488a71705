// The JSON that the mock gives for a schema, as a structured answer or as a tool's arguments.

import { InputError } from '../../lib/input/errors.ts';
import { Effort } from './effort.ts';
import { toLength } from './scalars.ts';
import { ValueSearch } from './search.ts';
import { ENDLESS, FreeText, Validator } from './validator.ts';

const LONGEST_SCHEMA = 2 ** 20;
const MOST_LEVELS = 32;
/** The depth to which optional and recursive parts are filled in. */
const USUAL_LEVELS = 5;
const MOST_KEPT = 64;

/** Gives the JSON that holds an answer's text. */
export type Form = (text: string) => string;
export type FormKind = 'answer' | 'arguments';

/** An application sends the same few schemas with every request. A string is the complaint about one. */
const kept = new Map<string, Form | string>();

/** `schema` is JSON, and `place` is where the request has it. Throws an `InputError` if no value is found. */
export function formFor(schema: string, kind: FormKind, place: string): Form {
  if (schema.length > LONGEST_SCHEMA)
    throw new InputError(`${place}: the schema has over ${LONGEST_SCHEMA} characters`);
  const key = kind + schema;
  let form = kept.get(key);
  if (form === undefined) {
    form = orComplaint(() => makeForm(new Validator(JSON.parse(schema)), kind));
    if (kept.size === MOST_KEPT) kept.clear();
    kept.set(key, form);
  }
  if (typeof form === 'string') throw new InputError(`${place}: the schema ${form}`);
  return form;
}

function makeForm(validator: Validator, kind: FormKind): Form {
  const value = findValue(validator, kind === 'answer');
  const bare = JSON.stringify(value);
  const roomiest = freeTextsIn(value).reduce<FreeText | undefined>(
    (best, each) => (best && best.maxLength >= each.maxLength ? best : each),
    undefined,
  );
  const holding = (text: string): string => {
    if (!roomiest) return bare;
    roomiest.text = toLength(text, roomiest.minLength, roomiest.maxLength);
    validator.effort = new Effort();
    // Keywords such as `not` and `oneOf` can allow one text and forbid another.
    return orComplaint(() => validator.fits(value, validator.root)) === true ? JSON.stringify(value) : bare;
  };
  let latest: { text: string; json: string } | undefined;
  return (text) => {
    if (latest?.text !== text)
      latest = { text, json: padded(holding(text), kind === 'answer' ? text.length : 0) };
    return latest.json;
  };
}

/** The shallowest value shows that there is one. A fuller one is better, if it can be had. */
function findValue(validator: Validator, isGenerous: boolean): unknown {
  const search = new ValueSearch(validator, false);
  for (let levels = 1; levels <= MOST_LEVELS; levels++) {
    const { value } = search.values([validator.root], levels).next();
    if (value === undefined && !search.wasTooDeep)
      throw new InputError('has no value that the mock can find');
    if (value === undefined) continue;
    validator.effort = new Effort();
    const fuller = orComplaint(() =>
      new ValueSearch(validator, isGenerous).values([validator.root], Math.max(levels, USUAL_LEVELS)).next(),
    );
    return typeof fuller === 'string' || fuller.done ? value : fuller.value;
  }
  throw new InputError(`${ENDLESS}, or has no value that the mock can find`);
}

function freeTextsIn(value: unknown): FreeText[] {
  if (value instanceof FreeText) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(freeTextsIn) : [];
}

/** White space makes up the length. It stands before the end, so that JSON which is cut short cannot parse. */
function padded(json: string, length: number): string {
  if (!/[\]}]$/.test(json)) return json.padStart(length);
  return json.slice(0, -1).padEnd(length - 1) + json.slice(-1);
}

function orComplaint<Result>(work: () => Result): Result | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
