import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import { defaultExportOf } from '../../lib/input/values.ts';
import type { Connect, ForeignClient } from './client.ts';
import { freshImport } from './fresh-import.ts';

const SHAPE = '({ fetch, baseURL, apiKey }) => async ({ messages, signal }) => text';

/** The module does not keep to its contract, which no retry can mend and no figure should hide. */
export class ContractError extends InputError {}

export class NotTextError extends ContractError {
  constructor(
    message: string,
    readonly answer: unknown,
  ) {
    super(message);
  }
}

export async function clientModule(name: string, options: object, directory: string): Promise<ForeignClient> {
  const file = resolve(directory, name);
  const bytes = await readFile(file).catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new InputError(code === 'ENOENT' ? `no such file: ${file}` : `${name} cannot be read: ${message}`);
  });
  return {
    inputs: { [name]: createHash('sha256').update(bytes).digest('hex') },
    isVetted: false,
    async load() {
      const module = await freshImport(file).catch((error) => {
        throw new InputError(`${name} cannot be loaded: ${messageOf(error)}`);
      });
      return adapt(name, defaultExportOf(module), options);
    },
  };
}

function adapt(name: string, create: unknown, options: object): Connect {
  const complaint = (how: string): string => `${name} ${how}. It must export by default ${SHAPE}`;
  const broken = (how: string): Error => new ContractError(complaint(how));
  if (create === undefined) throw broken('has no default export');
  if (typeof create !== 'function') throw broken(`exports ${kindOf(create)}`);

  return (connection) => {
    let call: unknown;
    try {
      call = create({ ...connection, options: structuredClone(options) });
    } catch (error) {
      throw new ContractError(`${name} threw while making its client: ${messageOf(error)}`);
    }
    if (call instanceof Promise) call.catch(() => {});
    if (typeof call !== 'function') throw broken(`exports a function that returns ${kindOf(call)}`);
    return async (question, show) => {
      // An SDK's delta is often null or missing, and a caller should not have to check.
      const onText = (text: unknown): void => void (typeof text === 'string' && show(text));
      const text = await call({ ...question, onText });
      if (typeof text !== 'string')
        throw new NotTextError(complaint(`answered with ${kindOf(text)}, not text`), text);
      return { text, truncated: false };
    };
  };
}

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (value instanceof Promise) return 'a promise';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}
