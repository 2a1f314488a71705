// What a fitted scenario rests on. It is written into the scenario, so every later answer repeats it.

import { counted } from '../../engine/results/phrase.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { about, type LogPart } from './parts.ts';

export interface StatedPremise {
  text: string;
  miss?: true;
  /** It applies only where a number at one of these paths is outside its range. */
  outside?: Record<string, { min?: number; max?: number }>;
}

interface Grounds {
  file: string;
  requests: LoggedRequest[];
  parts: LogPart[];
  verdict: string;
  misses: string[];
  warnings: string[];
}

/** A scenario takes 100. */
const MAX_PREMISES = 100;

export function listPremises({ file, requests, parts, verdict, misses, warnings }: Grounds): StatedPremise[] {
  const spanMs = requests.at(-1)?.timeMs;
  const span =
    spanMs === undefined
      ? 'with no timestamps, so the arrival rate is a placeholder'
      : `over ${formatSpan(spanMs)}`;
  const paths = parts.map(({ name }) => (name ? `providers.${name}` : 'provider'));
  const quotas = paths.flatMap((path) =>
    ['tpm', 'outputTpm'].map((key) => [`${path}.limits.${key}`, { max: 0 }]),
  );
  return [
    {
      text: `The provider was fitted to ${file}: ${counted(requests.length, 'request')} ${span}. ${verdict}.`,
    },
    ...misses.map((text) => ({ text, miss: true as const })),
    {
      text: 'The token quota counts the tokens used, and so assumes that no maxTokens is sent. OpenAI and Azure count maxTokens too.',
      outside: Object.fromEntries(quotas),
    },
    ...warnings.map((text) => ({ text })),
    ...parts.flatMap(({ name, model }) => model.findings.map((text) => ({ text: about(name, text) }))),
  ].slice(0, MAX_PREMISES);
}
