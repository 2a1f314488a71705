// Which step and which call a request belongs to, and how much it is billed for.

import type { Message } from '../../lib/client/call.ts';
import { estimatedTokens } from '../../lib/limits/token-charge.ts';
import type { InputMessage, ParsedRequest } from '../dialects/request.ts';
import type { PromptLayout } from '../request.ts';
import { type Script, ScriptedRequest, scriptIdIn } from '../script.ts';
import { fingerprint } from './fingerprint.ts';

export interface ReceivedPrompt {
  text: string;
  script: Script | undefined;
  /** How many answers the step has had in this conversation. */
  turn: number;
  inputTokens: number;
  call: string | undefined;
}

/** A script's own message has the script's size. Whatever a client adds or cuts is estimated. */
export function readPrompt(
  { entries, earlier, maxTokens }: ParsedRequest,
  scriptWithId: (id: number) => Script | undefined,
): ReceivedPrompt {
  const text = entries.map((entry) => entry.text).join('\n');
  const markedId = scriptIdIn(text);
  const id = markedId ?? earlier?.scriptId;
  const script = id === undefined ? undefined : scriptWithId(id);
  const referredTo = entries.reduce((sum, { tokens = 0 }) => sum + tokens, earlier?.tokens ?? 0);
  const goesOn = earlier !== undefined && earlier.scriptId === id;
  const start = goesOn ? 0 : stepStart(entries, markedId);
  const turn = (goesOn ? earlier.turns : 0) + answersIn(entries.slice(start));
  const ownLength = script && markedId !== undefined ? messageFor(script).length : undefined;
  const size =
    script && ownLength !== undefined
      ? Math.max(0, script.inputTokens + estimatedTokens(text.length - ownLength))
      : estimatedTokens(text.length);

  // An answer at the very end is only an opening to go on from, so it does not make the question another.
  const question = entries.at(-1)?.isAnswer
    ? text.slice(0, endsOfEntries(entries)[entries.findLastIndex(({ isAnswer }) => !isAnswer)])
    : text;
  // A request for no tokens only warms the cache, so the same words with a limit are another call.
  const isWarmUp = maxTokens === 0;
  const isOwnCall = !script || (question.length === ownLength && referredTo === 0 && !isWarmUp);
  const call = isOwnCall ? undefined : `${isWarmUp} ${turn} ${referredTo} ${fingerprint(question)}`;
  return { text, script, turn, inputTokens: referredTo + size, call };
}

export function layOut(
  { entries, earlier, breakpoints }: ParsedRequest,
  { text, script }: ReceivedPrompt,
): PromptLayout {
  const own = script && messageFor(script);
  const from = own ? text.lastIndexOf(own.slice(0, own.indexOf(']') + 1)) : -1;
  const message =
    own && from >= 0 && text.startsWith(own, from) ? { from, to: from + own.length } : undefined;
  const isFollowUp = script !== undefined && earlier?.scriptId === script.id;
  return { text, ends: endsOfEntries(entries), message, breakpoints, isFollowUp };
}

/** Places in the prompt's text, which has a line for each entry. */
export function endsOfEntries(entries: InputMessage[]): number[] {
  let end = -1;
  return entries.map(({ text }) => {
    end += text.length + 1;
    return end;
  });
}

function messageFor(script: Script): string {
  return (new ScriptedRequest(script, false, undefined, 0).messages[0] as Message).content;
}

/** With no marker, a step is taken to start at the first message. */
function stepStart(entries: InputMessage[], id: number | undefined): number {
  if (id === undefined || entries.length === 1) return 0;
  return Math.max(
    0,
    entries.findIndex(({ text }) => scriptIdIn(text) === id),
  );
}

/** An answer may take several entries. One at the very end is only an opening for the model to go on from. */
function answersIn(entries: InputMessage[]): number {
  return entries.filter(({ isAnswer }, index) => isAnswer && entries[index + 1]?.isAnswer === false).length;
}
