// Puts the reason for a claim's verdict into words.

import { MIN_RUNS } from '../../lib/stats/difference.ts';
import type { Claim } from '../results/claim.ts';
import { formatClaimed, isYesOrNo } from '../results/claim-value.ts';
import { textIn } from '../results/local-text.ts';
import { counted } from '../results/phrase.ts';
import type { ClockName } from '../results/tables.ts';
import type { Evidence } from './evidence.ts';
import { describeBounds } from './expectations.ts';

/** A trial tests one claim against the runs of one sweep point. */
export interface Trial {
  evidence: Evidence;
  clock: ClockName;
  departures: string[];
  /** This is the median of the real runs, where the verdict rests on the simulated ones. */
  onSockets?: number;
  /** These claims were published together with this one, and do not hold at this point. */
  misfits?: string[];
}

const MOST_TRIALS_NAMED = 4;

export function reasonFor(claim: Claim, chosen: Trial, trials: Trial[]): string {
  const show = (value: number): string => formatClaimed(claim, value);
  // The trials before the chosen one show that no smaller departure is enough.
  const named = chosen.evidence.holds
    ? [...trials.slice(0, Math.min(trials.indexOf(chosen), MOST_TRIALS_NAMED - 1)), chosen]
    : trials.slice(0, MOST_TRIALS_NAMED);
  const passedOver = named.find((trial) => trial !== chosen && trial.evidence.holds);
  const said =
    claim.published === undefined ? describeBounds(claim.min, claim.max, show) : show(claim.published);
  return [
    !isYesOrNo(claim) && `${claim.published === undefined ? 'Claimed' : 'Published'}: ${said}.`,
    ...named.map((trial) => describeTrial(claim, trial, show)),
    passedOver &&
      `It fits more than one of these, but the figures published with it (${passedOver.misfits?.join(', ')}) fit only the last.`,
    trials[0]?.departures.length !== 0 && 'The stated parameters were not run.',
    claim.assumes &&
      chosen.clock === 'virtual' &&
      `This rests on an assumption of the virtual clock: ${textIn('en', claim.assumes)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeTrial(claim: Claim, trial: Trial, show: (value: number) => string): string {
  const { evidence, clock, departures, onSockets } = trial;
  const { holds, runs, held, measured, range } = evidence;
  const where = departures.length === 0 ? 'At the stated parameters' : `With ${departures.join(', ')}`;
  if (claim.spread && runs < MIN_RUNS) return `${where}, a spread takes ${MIN_RUNS} runs.`;
  if (measured === undefined) return `${where}, no run has this figure.`;
  const sample = counted(runs, clock === 'virtual' ? 'simulated run' : 'measured run');
  if (isYesOrNo(claim)) return `${where}, it is so in ${held} of ${sample}.`;
  const subject = `${where}, ${sample}`;
  if (claim.spread)
    return `${subject} gave a standard deviation of ${show(measured)}${claim.dividedBy ? " the other's" : ''}.`;
  if (claim.table) {
    const agreement = holds ? 'within sampling error of it' : 'beyond sampling error from it';
    return `${subject} gave a mean of ${show(measured)}, ${runs < MIN_RUNS ? `but a test takes ${MIN_RUNS} runs` : agreement}.`;
  }
  const [least, most] = (range as [number, number]).map(show);
  const figure = least === most ? least : `${least} to ${most}, median ${show(measured)}`;
  return `${subject} gave ${figure}${onSockets === undefined ? '' : ` (${show(onSockets)} on real sockets)`}.`;
}
