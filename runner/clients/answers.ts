// Holds the text that a client returns against what the providers sent it. Anything else around a whole
// answer, any rewriting and any choice among its fields is the client's own business.

import type { Answer } from '../../mock-provider/answer.ts';
import { contentFor } from '../../mock-provider/content.ts';
import type { Exchange } from '../../mock-provider/exchange.ts';
import type { Generation } from '../../mock-provider/generation.ts';

/** What a client surely read of a stream that lost its last tokens on the way. */
const SURE_TOKENS = 2;

/** One request of a job, with the words of the provider that it went to. */
export interface Sent {
  exchange: Exchange;
  answer: Answer;
}

interface Attempt extends Sent {
  generation: Generation;
}

/** Whether the text stops short of a whole answer, or holds a broken attempt's text beside it. */
export function isFalseAnswer(text: string, sent: Sent[]): boolean {
  const attempts: Attempt[] = [];
  for (const { exchange, answer } of sent)
    if (exchange.generation && !exchange.side)
      attempts.push({ exchange, answer, generation: exchange.generation });
  const answers = attempts.filter(({ generation }) => generation.schedule.whole);
  const wholes = answers.map((each) => textOf(each, each.generation.schedule.fullTokens));
  if (wholes.includes(text)) return false;
  // Inside JSON, the plain answer is the value of a field.
  const plain = answers.map(({ answer, generation }) => answer.text(0, generation.schedule.fullTokens));
  return (
    isCut(text.trim(), wholes, plain) ||
    [...new Set(wholes)].some((whole) => keepsBrokenText(text, whole, attempts))
  );
}

function textOf({ generation, answer, exchange }: Attempt, tokens: number): string {
  return contentFor(generation.schedule, answer, exchange.phrasing).text(0, tokens).trim();
}

function isCut(text: string, wholes: string[], plain: string[]): boolean {
  if (![...wholes, ...plain].some((whole) => text.length < whole.length && whole.startsWith(text)))
    return false;
  // A field that the schema keeps short, or a grade such as "A", is whole though the answer begins with it.
  const values = [JSON.stringify(text), JSON.stringify(`${text} `)];
  return !wholes.some((whole) => whole === text || values.some((value) => whole.includes(value)));
}

function keepsBrokenText(text: string, whole: string, attempts: Attempt[]): boolean {
  const broken = attempts.filter((each) => tokensOfBroken(each) > 0);
  if (broken.length === 0) return false;
  const wanted = squash(whole);
  let before = squash(text);
  if (!before.includes(wanted)) return false;
  const rest: string[] = [];
  // From the end, because a long answer repeats itself, and so may seem to start inside the broken piece.
  for (let wholes = attempts.filter(isWhole).length; wholes > 0 && before.includes(wanted); wholes--) {
    const at = before.lastIndexOf(wanted);
    rest.push(before.slice(at + wanted.length));
    before = before.slice(0, at);
  }
  return broken.some((attempt) => {
    const tokens = tokensOfBroken(attempt);
    const piece = squash(textOf(attempt, tokens));
    if (piece === '') return false;
    // One short word can be part of any label.
    return tokens === 1 ? before.endsWith(piece) : [before, ...rest].some((part) => part.includes(piece));
  });
}

function isWhole({ generation, exchange: { closedAt = Number.POSITIVE_INFINITY } }: Attempt): boolean {
  if (!generation.isSound || closedAt < generation.endsAt) return false;
  // A tool call that precedes the answer is a turn of its own, not a broken attempt.
  return generation.schedule.whole || generation.schedule.toolCall;
}

function tokensOfBroken(attempt: Attempt): number {
  const { generation, exchange } = attempt;
  const { status, closedAt = 0 } = exchange;
  if (status !== 200 || isWhole(attempt)) return 0;
  const sent = generation.tokensBy(closedAt);
  if (generation.schedule.ending === 'reset') return Math.min(sent - 1, SURE_TOKENS);
  return closedAt < generation.endsAt ? Math.min(sent, SURE_TOKENS) : sent;
}

function squash(text: string): string {
  return text.replace(/\s+/g, '').toLowerCase();
}
