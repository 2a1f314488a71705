import type { CaseRecord, Rule } from './case.ts';
import type { Flaw } from './flaws.ts';

/** Timers may fire a millisecond early, and a date is compared with another clock. */
const SLACK_MS = 20;

/** Words around the answer are allowed, as a command may print a label; a second start of it is not. */
function flawIn(text: string, answer: string): Flaw | undefined {
  const [firstWord = ''] = answer.split(' ');
  const starts = text.split(firstWord).length - 1;
  if (starts > 1) return 'joined';
  if (text.includes(answer)) return undefined;
  if (text.trim() === '') return 'empty';
  if (starts === 0) return 'invented';
  return answer.startsWith(text.slice(text.indexOf(firstWord)).trim()) ? 'cut' : 'damaged';
}

export const sendsARequest: Rule = ({ arrivals }) => (arrivals.length === 0 ? 'noRequest' : undefined);

/** It holds in every case, whatever else is asked. */
export const returnsNothingWrong: Rule<Pick<CaseRecord, 'result' | 'answer'>> = ({ result, answer }) =>
  result.ended === 'answer' ? flawIn(result.text, answer) : undefined;

export const doesNotCrash: Rule = ({ result }) => (result.ended === 'crash' ? 'crash' : undefined);

export const ends: Rule = ({ result }) => (result.ended === 'never' ? 'late' : undefined);

export const answers: Rule = (evidence) => (evidence.result.ended === 'error' ? 'gaveUp' : ends(evidence));

/** For a fault that only another attempt gets past. */
export function recovers(calls = 1): Rule {
  return (evidence) =>
    evidence.result.ended === 'error' && evidence.arrivals.length <= calls
      ? 'neverRetried'
      : answers(evidence);
}

export const asksOnce: Rule = ({ arrivals }) => (arrivals.length > 1 ? 'askedAgain' : undefined);

export const isBilledOnce: Rule = ({ billed }) => (billed > 1 ? 'billedAgain' : undefined);

export const hangsUp: Rule = ({ leftOpen }) => (leftOpen > 0 ? 'leftOpen' : undefined);

export function asksAtMost(requests: number): Rule {
  return ({ arrivals }) => (arrivals.length > requests ? 'askedTooOften' : undefined);
}

export function waitsAsTold(ms: number): Rule {
  return (evidence) => ((gapsIn(evidence)[0] ?? ms) < ms - SLACK_MS ? 'early' : undefined);
}

/** Full jitter may draw one short wait, so all of them are taken together. */
export function backsOff(ms: number): Rule {
  return ({ arrivals }) => {
    if (arrivals.length === 1) return 'neverRetried';
    return (arrivals.at(-1) ?? 0) - (arrivals[0] ?? 0) < ms ? 'noWait' : undefined;
  };
}

/** No more than half of the calls come back within `ms` of each other. */
export function spreadsOut(calls: number, ms: number): Rule {
  return ({ arrivals }) => {
    const retries = arrivals.slice(calls);
    const isCrowded = retries.some(
      (at, index) => (retries[index + calls / 2] ?? Number.POSITIVE_INFINITY) - at < ms,
    );
    return isCrowded ? 'inStep' : undefined;
  };
}

export function gapsIn({ arrivals }: CaseRecord): number[] {
  return arrivals.slice(1).map((at, index) => at - (arrivals[index] as number));
}
