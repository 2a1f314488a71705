// What was read, in a sentence or two.

import { formatNumber } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import type { Log } from '../../runner/logs/log.ts';

export function summaryOf(
  file: string,
  { format, requests, notes: { filled, assumedUnit, skipped } }: Log,
): string {
  const spanMs = requests.at(-1)?.timeMs;
  const span = spanMs === undefined ? 'with no timestamps' : `over ${formatSpan(spanMs)}`;
  const given = [
    filled?.inputTokens !== undefined && `${filled.inputTokens} input`,
    filled?.outputTokens !== undefined && `${filled.outputTokens} output`,
  ];
  return joined(' ', [
    `Read ${counted(requests.length, 'request')} ${span} from ${file} (${format} format).`,
    filled &&
      `Rows without a token count (${formatNumber(filled.rows)}) were given the median: ${joined(' and ', given)} tokens.`,
    assumedUnit && `Its times were read in ${assumedUnit}, as that format has them.`,
    skipped && `Rows that are no call to a model (${formatNumber(skipped)}) were left out.`,
  ]);
}

function joined(separator: string, parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}
