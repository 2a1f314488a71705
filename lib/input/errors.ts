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
