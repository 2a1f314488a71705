// What a fitted scenario rests on. It is written into the scenario, so every later answer repeats it.

import { basename } from 'node:path';
import { counted } from '../../engine/results/phrase.ts';
import type { Extent } from '../../engine/scenario/stated-premise.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { listCoverage } from './coverage.ts';
import { levelsIn } from './load/users.ts';

/** As a scenario's `restsOn` spells it. */
export interface FittedPremise {
  text: string;
  miss?: true;
  /** It applies only where the workload goes well beyond this. */
  beyond?: Extent;
}

interface Grounds {
  logs: { file: string; requests: LoggedRequest[] }[];
  verdict: string;
  misses: string[];
  warnings: string[];
  findings: string[];
}

/** A scenario takes no more. */
const MAX_PREMISES = 100;

/** That a token quota assumes no `maxTokens` is left to the plan, which says it of any scenario that has one. */
export function listPremises({ logs, verdict, misses, warnings, findings }: Grounds): FittedPremise[] {
  return [
    { text: `The provider was fitted to ${logs.map(nameLog).join(', and ')}. ${verdict}.` },
    ...listCoverage(logs.map(({ requests }) => requests)),
    ...misses.map((text) => ({ text, miss: true as const })),
    ...[...warnings, ...findings].map((text) => ({ text })),
  ].slice(0, MAX_PREMISES);
}

function nameLog({ file, requests }: Grounds['logs'][number]): string {
  const spanMs = requests.at(-1)?.timeMs;
  const untimed =
    levelsIn(requests).length > 0
      ? 'of a benchmark'
      : 'with no timestamps, so the arrival rate is a placeholder';
  return `${basename(file)}: ${counted(requests.length, 'request')} ${spanMs === undefined ? untimed : `over ${formatSpan(spanMs)}`}`;
}
