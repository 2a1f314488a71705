import * as z from 'zod';

/** The usual rule of thumb for English. */
const CHARACTERS_PER_TOKEN = 4;

export function estimatedTokens(characters: number): number {
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}

export const tokenCharge = z
  .enum(['used', 'reserved', 'larger'])
  .describe(
    'What counts against `tpm`: the input and output (`used`), the input and max_tokens (`reserved`), or the `larger` of those two',
  );
