// Tables of a scenario's keys, from the defaults and descriptions that editors also show.

import { jsonSchema } from '../../engine/scenario/testing/json-schema.ts';
import type { Rows } from './pages.ts';

/** The part of JSON Schema that the tables read. */
interface SchemaNode {
  description?: string;
  default?: unknown;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  items?: SchemaNode;
  anyOf?: SchemaNode[];
  oneOf?: SchemaNode[];
}

/** A default that depends on other keys is stated at the end of the description. */
const STATED_DEFAULT = /(?:^|[;.] )default: (.*)$/i;

let scenario: SchemaNode | undefined;

/**
 * The words are a dotted path, such as `arms.*.retry` or `.` for the top, and then either the keys to show or,
 * after `except`, those to leave out. A key to show may be a dotted path too.
 */
export function keyRows([path = '.', ...names]: string[]): Rows {
  scenario ??= jsonSchema() as SchemaNode;
  const blocks = blocksAt(scenario, path);
  const all = [...new Set(blocks.flatMap(({ properties = {} }) => Object.keys(properties)))];
  if (!all.length) throw new Error(`A scenario has no keys under ${path}`);
  const keys = names.length && names[0] !== 'except' ? names : all.filter((key) => !names.includes(key));
  return [['Key', 'Default', 'Meaning'], ...keys.flatMap((key) => rowsFor(blocks, key, path))];
}

/** A key has a row for each of its meanings, since the variants of a block can give it several. */
function rowsFor(blocks: SchemaNode[], key: string, path: string): Rows {
  const steps = key.split('.');
  const name = steps.pop() as string;
  const rows = new Map<string, string[]>();
  for (const { properties, required } of blocks.flatMap((block) => blocksAt(block, steps.join('.')))) {
    const node = properties?.[name];
    if (!node) continue;
    if (!node.description) throw new Error(`${key} of ${path} needs a .describe() in its schema`);
    const description = node.description.replace(/\.$/, '');
    const fallback = STATED_DEFAULT.exec(description)?.[1] ?? (required?.includes(name) ? 'required' : '');
    const meaning = [description.replace(STATED_DEFAULT, ''), listValues(node)].filter(Boolean).join('. ');
    rows.set(meaning, [`\`${key}\``, spellDefault(node.default) ?? markCode(fallback), markCode(meaning)]);
  }
  if (!rows.size) throw new Error(`A scenario has no key ${key} under ${path}`);
  return [...rows.values()];
}

/** Gives every block that may stand at the path, looking through unions and lists. */
function blocksAt(root: SchemaNode, path: string): SchemaNode[] {
  let blocks = variants(root);
  for (const step of path.split('.').filter(Boolean))
    blocks = blocks
      .map((block) => (step === '*' ? block.additionalProperties : block.properties?.[step]))
      .flatMap((node) => (typeof node === 'object' ? variants(node) : []));
  return blocks;
}

function variants(node: SchemaNode): SchemaNode[] {
  const inner = node.anyOf ?? node.oneOf ?? (node.items && [node.items]);
  return inner ? inner.flatMap(variants) : [node];
}

/** Lists the values of a choice, unless the description names them all or they are too many for a cell. */
function listValues({ enum: values = [], description = '' }: SchemaNode): string {
  const isNamed = (value: unknown): boolean => description.includes(`\`${value}\``);
  if (values.every(isNamed) || values.length > 8) return '';
  return `One of ${values.map((value) => `\`${value}\``).join(', ')}`;
}

/** An empty block or list is no default worth showing. */
function spellDefault(value: unknown): string | undefined {
  return value === undefined || typeof value === 'object' ? undefined : `\`${value}\``;
}

/** Sets names in camelCase or snake_case as code, where the description has not. */
function markCode(text: string): string {
  return text.replace(/`[^`]*`|\b([a-z]+(?:[A-Z]|_[a-z])\w*)/g, (all, name) => (name ? `\`${name}\`` : all));
}
