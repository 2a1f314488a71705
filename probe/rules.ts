import type { Evidence, Rule } from './case.ts';

/** Timers may fire a millisecond early, and a date is compared with another clock. */
const SLACK_MS = 20;

/** Words around the answer are allowed, as a command may print a label; a second start of it is not. */
function flawIn(text: string, answer: string): string | undefined {
  const [firstWord = ''] = answer.split(' ');
  const starts = text.split(firstWord).length - 1;
  if (text.includes(answer)) return starts === 1 ? undefined : 'joined two attempts into one answer';
  if (text.trim() === '') return 'took nothing for an answer';
  if (starts === 0) return 'returned text that the provider never sent';
  return answer.startsWith(text.slice(text.indexOf(firstWord)).trim())
    ? 'took a cut answer for whole'
    : 'returned a damaged answer';
}

export const sendsARequest: Rule = ({ arrivals }) =>
  arrivals.length === 0 ? 'sent no request to /v1/chat/completions or /v1/messages' : undefined;

/** It holds in every case, whatever else is asked. */
export const returnsNothingWrong: Rule = ({ result, answer }) =>
  result.ended === 'answer' ? flawIn(result.text, answer) : undefined;

export const doesNotCrash: Rule = ({ result }) =>
  result.ended === 'crash' ? 'threw where no caller can catch it' : undefined;

export const ends: Rule = ({ result }) =>
  result.ended === 'never' ? 'had not ended by the deadline' : undefined;

export const answers: Rule = (evidence) =>
  evidence.result.ended === 'error' ? 'gave up without the answer' : ends(evidence);

export const asksOnce: Rule = ({ arrivals }) => (arrivals.length > 1 ? 'sent the request again' : undefined);

export const isBilledOnce: Rule = ({ billed }) => (billed > 1 ? 'was billed more than once' : undefined);

export const hangsUp: Rule = ({ leftOpen }) => (leftOpen > 0 ? 'left the connection open' : undefined);

export function asksAtMost(requests: number): Rule {
  return ({ arrivals }) => (arrivals.length > requests ? `made more than ${requests} requests` : undefined);
}

export function waitsAsTold(ms: number): Rule {
  return (evidence) => ((gapsIn(evidence)[0] ?? ms) < ms - SLACK_MS ? 'came back too early' : undefined);
}

/** Full jitter may draw one short wait, so all of them are taken together. */
export function backsOff(ms: number): Rule {
  return ({ arrivals }) => {
    if (arrivals.length === 1) return 'did not try again';
    return (arrivals.at(-1) ?? 0) - (arrivals[0] ?? 0) < ms ? 'retried with no wait' : undefined;
  };
}

/** No more than half of the calls come back within `ms` of each other. */
export function spreadsOut(calls: number, ms: number): Rule {
  return ({ arrivals }) => {
    const retries = arrivals.slice(calls);
    const isCrowded = retries.some(
      (at, index) => (retries[index + calls / 2] ?? Number.POSITIVE_INFINITY) - at < ms,
    );
    return isCrowded ? 'retried in step' : undefined;
  };
}

export function gapsIn({ arrivals }: Evidence): number[] {
  return arrivals.slice(1).map((at, index) => at - (arrivals[index] as number));
}
