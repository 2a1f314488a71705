// Which step a request belongs to, and how much it is billed for.

import { estimatedTokens } from '../../lib/limits/token-charge.ts';
import type { InputMessage, ParsedRequest } from '../dialects/request.ts';
import { type Script, ScriptedRequest, scriptIdIn } from '../script.ts';

export interface ReceivedPrompt {
  text: string;
  script: Script | undefined;
  /** How many answers the step has had in this conversation. */
  turn: number;
  inputTokens: number;
}

/** A script's own message has the script's size. Whatever a client adds or cuts is estimated. */
export function readPrompt(
  { entries, earlier }: ParsedRequest,
  scriptWithId: (id: number) => Script | undefined,
): ReceivedPrompt {
  const text = entries.map((entry) => entry.text).join('\n');
  const markedId = scriptIdIn(text);
  const id = markedId ?? earlier?.scriptId;
  const script = id === undefined ? undefined : scriptWithId(id);
  const referredTo = entries.reduce((sum, { tokens = 0 }) => sum + tokens, earlier?.tokens ?? 0);
  const goesOn = earlier !== undefined && earlier.scriptId === id;
  const start = goesOn ? 0 : stepStart(entries, markedId);
  const size =
    script && markedId !== undefined
      ? Math.max(0, script.inputTokens + estimatedTokens(text.length - ownLength(script)))
      : estimatedTokens(text.length);
  return {
    text,
    script,
    turn: (goesOn ? earlier.turns : 0) + answersIn(entries.slice(start)),
    inputTokens: referredTo + size,
  };
}

function ownLength(script: Script): number {
  const { messages } = new ScriptedRequest(script, false, undefined, 0);
  return messages.map(({ content }) => content).join('\n').length;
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
