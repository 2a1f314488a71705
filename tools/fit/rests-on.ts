// What a fitted scenario rests on. It is written into the scenario, so every later answer repeats it.

import { counted } from '../../engine/results/phrase.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';

/** As a scenario's `restsOn` spells it. */
export interface StatedPremise {
  text: string;
  miss?: true;
  /** It applies only where a number at one of these paths is outside its range. */
  outside?: Record<string, { min?: number; max?: number }>;
}

interface Grounds {
  file: string;
  requests: LoggedRequest[];
  verdict: string;
  misses: string[];
  warnings: string[];
  findings: string[];
}

/** A scenario takes no more. */
const MAX_PREMISES = 100;

/** That a token quota assumes no `maxTokens` is left to the plan, which says it of any scenario that has one. */
export function listPremises({
  file,
  requests,
  verdict,
  misses,
  warnings,
  findings,
}: Grounds): StatedPremise[] {
  const spanMs = requests.at(-1)?.timeMs;
  const span =
    spanMs === undefined
      ? 'with no timestamps, so the arrival rate is a placeholder'
      : `over ${formatSpan(spanMs)}`;
  return [
    {
      text: `The provider was fitted to ${file}: ${counted(requests.length, 'request')} ${span}. ${verdict}.`,
    },
    ...misses.map((text) => ({ text, miss: true as const })),
    ...[...warnings, ...findings].map((text) => ({ text })),
  ].slice(0, MAX_PREMISES);
}
