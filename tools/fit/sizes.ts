// The sizes of a log's requests, for a workload that does not replay them one by one.

import { isMeasured, type LoggedRequest } from '../../runner/logs/log.ts';
import { ascending, quantile, spellQuantiles } from './quantiles.ts';
import { ASSUMED_TOKENS, inputOf, reasoningOf, textOf } from './times.ts';

/** A trace brings its own counts. */
export function tokensOf(requests: LoggedRequest[], isReplayed: boolean): object {
  const measured = isReplayed ? [] : requests.filter(isMeasured);
  const spread = (count: (request: LoggedRequest) => number): unknown => {
    if (isReplayed) return undefined;
    const counts = ascending(measured.map(count));
    return spellQuantiles(counts.length, (share) => quantile(counts, share), Math.round);
  };
  return {
    inputTokens: requests[0]?.inputTokens === undefined ? ASSUMED_TOKENS.inputTokens : spread(inputOf),
    outputTokens: requests[0]?.outputTokens === undefined ? ASSUMED_TOKENS.outputTokens : spread(textOf),
    reasoningTokens: measured.some(reasoningOf) ? spread(reasoningOf) : undefined,
  };
}
