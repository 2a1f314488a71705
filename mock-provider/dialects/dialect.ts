import { z } from 'zod';
import type { RateWindow } from '../../lib/limits/rate-window.ts';
import type { Refusal } from '../refusal.ts';

export interface ParsedRequest {
  model: string;
  /** All the text of the messages. */
  prompt: string;
  stream: boolean;
  maxTokens: number | undefined;
  includeUsage: boolean;
}

/** What every part of one response has in common. */
export interface Head {
  id: string;
  date: number;
  request: ParsedRequest;
}

export interface AnswerSummary {
  inputTokens: number;
  outputTokens: number;
  cut: boolean;
}

/** What stands around a token's text, as JSON, in its event. Tokens are most of what is sent. */
export interface TokenFrame {
  before: string;
  after: string;
}

/** One provider's wire format, from the server's side. Stream parts are whole events with LF line ends. */
export interface ServerDialect {
  /** Throws an `InputError` on a body that the real API would refuse. */
  parse(body: unknown): ParsedRequest;
  requestIdHeader: string;
  limitHeaders(
    name: 'requests' | 'tokens',
    window: RateWindow,
    now: number,
    date: number,
  ): Record<string, string>;
  error(refusal: Refusal, id: string): object;
  answer(head: Head, text: string, summary: AnswerSummary): object;
  /** Sent with the first token. */
  opening(head: Head, inputTokens: number): string;
  tokenFrame(head: Head): TokenFrame;
  closing(head: Head, summary: AnswerSummary): string;
  terminator: string;
  keepAlive: string;
  overloadEvent(id: string): string;
  garbledEvent: string;
}

const MOST_MESSAGES = 10_000;

/** Only text is counted, so a part of any other kind passes unread. */
export const messageContent = z
  .union([z.string(), z.array(z.unknown())])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(textOfPart).join(' ') : (content ?? '')));

function textOfPart(part: unknown): string {
  const { text } = Object(part);
  return typeof text === 'string' ? text : '';
}

/** The length is checked first, because listing the problems of millions of entries takes seconds. */
export const messages = z
  .array(z.unknown())
  .min(1)
  .max(MOST_MESSAGES)
  .pipe(z.array(z.object({ role: z.string(), content: messageContent })));

export function remaining(window: RateWindow, now: number): string {
  return String(Math.max(0, Math.floor(window.limit - window.used(now))));
}
