import type { RateWindow } from '../../lib/limits/rate-window.ts';
import type { Refusal } from '../refusal.ts';
import type { SideCall } from '../request.ts';
import type { ParsedRequest, Rules } from './request.ts';

/** What every part of one response has in common. */
export interface Head {
  id: string;
  date: number;
  request: ParsedRequest;
  /** The step that the request belongs to, and how many answers that step's history holds. */
  scriptId: number | undefined;
  turn: number;
  /** The size of the request's input, which a count gives without billing it. */
  inputTokens: number;
  /** Whether a chat completion's content is a list of parts. */
  contentParts: boolean;
}

/** The endings that have a finish reason. */
export type FinishReason = 'stop' | 'length' | 'filter' | 'refusal' | 'finish-error' | 'abort';

/** What a generation makes: reasoning, and then text or a tool call. */
export interface Output {
  /** Cached tokens included. */
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  /** Reasoning included, for all the choices together. */
  outputTokens: number;
  reasoningTokens: number;
  /** Empty if the reasoning is silent. */
  reasoning: string;
  /** The name of the tool that is called, if one is. */
  tool: string | undefined;
  /** The text, or the tool's arguments. */
  content: string;
  /** Whether the content lacks its end. */
  isCut: boolean;
  /** The stop sequence that ended it, if one did. */
  stopSequence: string | undefined;
}

/** Writes one response. Stream parts are whole events with LF line ends. */
export interface Encoder {
  /** The body of a blocking answer. */
  whole(finish: FinishReason): object;
  /** Sent with the headers, in a dialect that has such events. */
  greeting?(): string;
  /** An event for each piece of the reasoning, which is given as JSON. */
  thoughts(quoted: string[]): string;
  /** Sent with the first token after the reasoning. */
  opening(): string;
  /** An event for each piece of the content, which is given as JSON. */
  pieces(quoted: string[]): string;
  closing(finish: FinishReason): string;
  error(refusal: Refusal): string;
}

export type ErrorBody = { error: Record<string, unknown> };

/** One provider's wire format, from the server's side. */
export interface ServerDialect {
  /** Throws an `InputError` on a body that the real API would refuse. */
  parse(body: unknown, rules: Rules): ParsedRequest;
  /** Why the real API would refuse this token limit, if it would. */
  maxTokensProblem?(maxTokens: number | undefined): string | undefined;
  /** How the real API words a prompt that is over the model's context. Applications match these words. */
  tooLong(tokens: number, contextWindow: number): string;
  /** Set if its route gives no answers. */
  side?: SideCall;
  /** Whether its encoder has a `greeting`. */
  greets?: true;
  requestIdHeader: string;
  /** The status with which it says that it is overloaded. */
  overloadStatus: number;
  limitHeaders(name: string, window: RateWindow, now: number, date: number): Record<string, string>;
  error(refusal: Refusal, id: string): ErrorBody;
  /** The error as an event has it. It comes after a 200, so it is all that tells the status. */
  streamError(refusal: Refusal): object;
  /** The error that comes with the finish reason of a generation that failed, if one does. */
  finishError?: object;
  encoder(head: Head, output: Output): Encoder;
  /** Follows the closing. Empty if the closing's last event is the end. */
  terminator: string;
  keepAlive: string;
  garbledEvent: string;
}

/** The refusal with the status that this dialect gives it. */
export function inDialect(refusal: Refusal, { overloadStatus }: ServerDialect): Refusal {
  return refusal.overloaded ? { ...refusal, status: overloadStatus } : refusal;
}

export const DECLINED = 'I cannot go on with this.';

export type NamedEvent = { type: string } & Record<string, unknown>;

export function namedEvent(data: NamedEvent): string {
  return `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
}

export function remaining(window: RateWindow, now: number): number {
  return Math.max(0, Math.floor(window.limit - window.used(now)));
}
