import * as z from 'zod';
import type { ChatRequest, Sign } from '../call.ts';
import type { Usage } from '../outcome.ts';

/** What a finish reason means. `failed` says that the generation broke off. */
export type Finish = 'complete' | 'truncated' | 'filtered' | 'failed';

/** Part of a tool call. The parts of one call have the same `index`. */
export interface ToolCallPart {
  index: number;
  id?: string | null;
  name?: string | null;
  arguments?: string | null;
  /** Its arguments are all of them so far, and not a further piece. */
  isWhole?: boolean;
}

/** What one event, or one blocking body, says. */
export interface ParsedPart {
  text?: string;
  toolCalls?: ToolCallPart[];
  /** It carries some of the model's reasoning. */
  reasoning?: boolean;
  /** Why the answer ended, in the provider's own word. */
  reason?: string;
  /** The model has declined, whatever reason it then ends with. */
  declined?: boolean;
  usage?: Partial<Usage>;
  terminated?: boolean;
  keepAlive?: boolean;
  /** What stands under an `error` key. */
  error?: unknown;
}

export interface BodyOptions {
  model: string;
  maxTokensAs?: 'max_tokens' | 'max_completion_tokens';
}

/** One provider's wire format, from the client's side. The readers throw on what they cannot read. */
export interface ClientDialect {
  url(baseURL: string): string;
  headers(apiKey: string): Record<string, string>;
  body(request: ChatRequest, options: BodyOptions): object;
  readEvent(data: string): ParsedPart;
  readBody(body: string): ParsedPart;
  /** Every reason that it knows, in lower case. No other makes an answer whole. */
  finishes: ReadonlyMap<string, Finish>;
}

/** A count of tokens, which a provider may leave out or send as null. */
export const count = z
  .number()
  .nullish()
  .transform((tokens) => tokens ?? undefined);

export const part = z.object({ type: z.string().optional(), text: z.unknown().optional() });
export const parts = z.array(part);
type Parts = z.output<typeof parts>;

/** The answer's text, without reasoning or any other kind of part. */
export function textOf(content: Parts): string {
  return content
    .map(({ type = 'text', text }) =>
      (type === 'text' || type === 'output_text') && typeof text === 'string' ? text : '',
    )
    .join('');
}

export function signOf({ keepAlive, reasoning }: ParsedPart): Sign {
  if (keepAlive) return 'keep-alive';
  return reasoning ? 'reasoning' : 'event';
}

export function hasRefusal(content: Parts): boolean {
  return content.some(({ type }) => type === 'refusal');
}
