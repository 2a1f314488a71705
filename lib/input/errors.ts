import { closest, distance } from 'fastest-levenshtein';

/** Something the user can mend. The command prints the message alone and exits 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The end of a sentence about an unknown name: the nearest valid one, with the others if it is far off. */
export function suggest(unknown: string, valid: readonly string[]): string {
  if (valid.length === 0) return '';
  const typed = unknown.slice(0, 100);
  const nearest = valid.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? closest(typed, valid);
  const isNear = distance(typed.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, nearest.length / 3);
  return isNear ? ` Did you mean "${nearest}"?` : ` The nearest is "${nearest}", of: ${valid.join(', ')}.`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Bad input, or a system error such as a full disk. Anything else is our fault, and its stack helps. */
export function explainsItself(error: unknown): boolean {
  return error instanceof InputError || 'syscall' in Object(error);
}

/** Puts `place` before the message of an `InputError` that `work` throws. */
export async function located<T>(place: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw place && error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}
