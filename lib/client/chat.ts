// One call to `createClient`'s function: what it takes, and what the policies need to know of it.

import * as z from 'zod';
import { estimatedTokens } from '../limits/token-charge.ts';
import type { ChatMessage } from './call.ts';
import { extrasShape } from './extras.ts';

export interface Chat {
  /** In the format of the provider's dialect. They are sent as they are. */
  messages: readonly (ChatMessage | { role: string; content?: unknown } | { type: string })[];
  /** Further fields of the request, such as `temperature` or `tools`. */
  body?: Record<string, unknown>;
  headers?: Record<string, string>;
  /** Higher goes first at a gate or a limiter. The default is 0. */
  priority?: number;
  /** Chooses among the policies under `classes`. */
  class?: string;
  /** Calls with one name stay together on a sticky route. The default is the messages up to the user's first. */
  conversation?: string;
  signal?: AbortSignal;
  /** Called with all of the current attempt's text so far. After a restart it begins again. */
  onText?(text: string): void;
}

const message = z
  .looseObject({ role: z.string().min(1).optional(), type: z.string().optional() })
  .refine(({ role, type }) => role ?? type, 'needs a role');

export const chatInput = z.strictObject({
  messages: z.array(message).min(1),
  ...extrasShape,
  priority: z.number().optional(),
  class: z.string().optional(),
  conversation: z.string().optional(),
  signal: z.unknown().optional(),
  onText: z.unknown().optional(),
});

/** Their values are not prompt text. An image's bytes would count for far more tokens than it costs. */
const UNCOUNTED = new Set([
  'role',
  'type',
  'cache_control',
  'image_url',
  'file_data',
  'data',
  'signature',
  'encrypted_content',
]);

export function estimateInput(messages: readonly ChatMessage[], body: Chat['body'] = {}): number {
  const { tools, system, instructions } = body;
  let characters = tools ? JSON.stringify(tools).length : 0;
  JSON.stringify([messages, system, instructions], (key, value) => {
    if (UNCOUNTED.has(key)) return undefined;
    if (typeof value !== 'string') return value;
    characters += value.length;
    return undefined;
  });
  return estimatedTokens(characters);
}

/** Every turn of a conversation starts with these, though a cache marker may move on from them. */
export function openingOf(messages: readonly ChatMessage[]): string {
  const opening = messages.slice(0, messages.findIndex(({ role }) => role === 'user') + 1 || 1);
  return JSON.stringify(opening, (key, value) => (key === 'cache_control' ? undefined : value));
}
