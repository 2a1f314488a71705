import type { ServerDialect } from '../dialects/dialect.ts';
import type { FaultEffect } from '../faults/fault.ts';
import { isStrict } from '../like.ts';
import type { ProviderSettings } from '../settings.ts';

/** Assumed: no vendor's largest model takes more. */
const LARGEST_CONTEXT = 1_050_000;

/** The refusal of a prompt that the model has no room for. */
export function overContext(
  inputTokens: number,
  { like, contextWindow = isStrict(like) ? LARGEST_CONTEXT : undefined }: ProviderSettings,
  dialect: ServerDialect,
): FaultEffect | undefined {
  if (contextWindow === undefined || inputTokens <= contextWindow) return undefined;
  const message = dialect.tooLong(inputTokens, contextWindow);
  return { do: 'refuse', status: 400, message, code: 'context_length_exceeded' };
}
