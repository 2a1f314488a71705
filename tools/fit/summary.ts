// What was read, and how the check went, in a sentence or two.

import { formatNumber } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import type { Log, LoggedRequest } from '../../runner/logs/log.ts';
import { RATE_LIMITED } from '../../runner/logs/status-codes.ts';
import type { CheckedMetric, FitCheck } from './check.ts';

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

/** The target is for the p50 and the p95, but a miss of any figure is named. */
export function judge(
  checks: (FitCheck | undefined)[],
  requests: LoggedRequest[],
): { metTarget: boolean; verdict: string } {
  const all = checks.flatMap((check) => check?.comparisons ?? []);
  const targets = all.filter(({ metric }) => /_p(50|95)_/.test(metric));
  if (targets.length === 0) return { metTarget: false, verdict: 'The log is too short to check' };
  const count = (wanted: CheckedMetric['verdict'], among = targets): number =>
    among.filter(({ verdict }) => verdict === wanted).length;
  const [chance, untold, missed] = [count('within sampling error'), count('too few to tell'), count('miss')];
  const otherMisses = count('miss', all) - missed;
  const unchecked = checks.filter((check) => !check?.samples.length).length;
  const limited = requests.filter(({ status }) => status === RATE_LIMITED).length;
  const tally = joined(', ', [
    `${count('within 9%')} of ${targets.length} p50 and p95 figures are within 9%`,
    chance && `${chance} within sampling error`,
    untold && `${untold} with too few requests to tell`,
    missed && `${missed} missed`,
  ]);
  const verdict = joined('; ', [
    tally,
    otherMisses && `${otherMisses} of the p99 figures and error rates missed`,
    unchecked && `${unchecked} of the providers had too few requests to check`,
    limited &&
      `the 429s, ${formatNumber(limited)} of ${formatNumber(requests.length)} requests, are not simulated`,
  ]);
  return { metTarget: untold + missed + unchecked === 0, verdict };
}

function joined(separator: string, parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}
