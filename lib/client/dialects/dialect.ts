import type { ChatRequest } from '../call.ts';
import type { Usage } from '../outcome.ts';
import type { Finish } from '../reply.ts';

/** What one event, or one blocking body, says. */
export interface ParsedPart {
  text?: string;
  finish?: Finish;
  usage?: Partial<Usage>;
  terminated?: boolean;
  keepAlive?: boolean;
  error?: ParsedError;
}

export interface ParsedError {
  /** The status that the error's type stands for, when it comes after a 200. */
  status: number;
  message: string;
  quota: boolean;
}

/** One provider's wire format, from the client's side. The readers throw on what they cannot read. */
export interface ClientDialect {
  url(baseURL: string): string;
  headers(apiKey: string): Record<string, string>;
  body(request: ChatRequest, model: string): object;
  readEvent(data: string): ParsedPart;
  readBody(body: string): ParsedPart;
}
