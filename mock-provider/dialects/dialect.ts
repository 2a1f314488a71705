import { z } from 'zod';
import type { RateWindow } from '../../lib/time/rate-window.ts';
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

export interface Result {
  inputTokens: number;
  outputTokens: number;
  cut: boolean;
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
  answer(head: Head, text: string, result: Result): object;
  /** Sent with the first token. */
  opening(head: Head, inputTokens: number): string;
  /** Made once for a response, since tokens are most of what is sent. */
  tokenWriter(head: Head): (text: string) => string;
  closing(head: Head, result: Result): string;
  terminator: string;
  keepAlive: string;
  overloadEvent(id: string): string;
  garbledEvent: string;
}

export const messageContent = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((content) =>
    Array.isArray(content) ? content.map((part) => part.text ?? '').join(' ') : (content ?? ''),
  );

export const messages = z.array(z.object({ role: z.string(), content: messageContent })).min(1);

export function remaining(window: RateWindow, now: number): string {
  return String(Math.max(0, Math.floor(window.limit - window.used(now))));
}
