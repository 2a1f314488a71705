// What a generation says, token by token: plain text, JSON for a schema, or a tool's arguments.

import type { Answer } from './answer.ts';
import type { Phrasing } from './request.ts';
import type { Segments } from './schedule.ts';

export interface TokenText {
  /** The text of the tokens from `from` up to, but not including, `to`. */
  text(from: number, to: number): string;
  /** Each of those tokens, as JSON. */
  quoted(from: number, to: number): string[];
}

/** The `cut-call` fault makes a call even if the request offers no tool. */
export const STAND_IN_TOOL = { name: 'lookup', form: (query: string) => JSON.stringify({ query }) };

export function contentFor(
  { toolCall, fullTokens, isStopped }: Segments,
  answer: Answer,
  phrasing?: Phrasing,
): TokenText {
  const form = toolCall ? (phrasing?.tool ?? STAND_IN_TOOL).form : phrasing?.answer;
  if (form) return spread(form(answer.text(0, fullTokens)), fullTokens);
  if (!isStopped) return answer;
  return sliced(
    answer.text(0, fullTokens).slice(0, phrasing?.stop?.at),
    (token) => answer.text(0, token).length,
  );
}

/** Shares the JSON out evenly. Its last character waits for the last token, so that no part of it parses. */
function spread(json: string, tokens: number): TokenText {
  return sliced(json, (token) => {
    if (token > 0 && token >= tokens) return json.length;
    const offset = Math.min(json.length - 1, Math.ceil((json.length * token) / (tokens || 1)));
    const splitsCharacter = (json.codePointAt(offset - 1) ?? 0) > 0xffff;
    return splitsCharacter ? offset - 1 : offset;
  });
}

function sliced(whole: string, offset: (token: number) => number): TokenText {
  const text = (from: number, to: number): string => whole.slice(offset(from), offset(to));
  return {
    text,
    quoted: (from, to) =>
      Array.from({ length: to - from }, (_, index) => JSON.stringify(text(from + index, from + index + 1))),
  };
}
