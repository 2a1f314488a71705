// What one generation will make, and when.

import type { FaultEffect, Pause, StreamBreak } from './faults/fault.ts';
import type { ProviderRequest } from './request.ts';

export type StopReason = 'stop' | 'length' | StreamBreak;

/** What the model has to say to a request, before any limit or fault. */
export interface AnswerSize {
  outputTokens: number;
  reasoningTokens?: number;
}

/** A generation is two segments: reasoning, and then text or a tool call. */
export interface Segments {
  reasoningTokens: number;
  /** How many tokens of text, or of the tool call's arguments, will be made. */
  tokens: number;
  /** How many there would be with no limit and no fault. */
  fullTokens: number;
  /** Whether a stop sequence ends those. */
  isStopped: boolean;
  toolCall: boolean;
  /** Whether those are all of the answer that was asked for. */
  whole: boolean;
  ending: StopReason;
}

export interface Schedule extends Segments {
  startedAt: number;
  /** Before the first token's own delay. */
  leadMs: number;
  /** How long its prompt holds up the batch. */
  holdMs: number;
  tokenDelay: number;
  inputTokens: number;
  /** The parts of `inputTokens` that are read from the cache, and put in it. */
  cachedTokens: number;
  cacheWriteTokens: number;
  /** How many answers are made side by side, each of all these tokens. */
  choices: number;
  /** What an `error` ending stands for, if not an overload. */
  errorStatus?: number;
  pause?: Pause;
}

/** `max_tokens` covers both segments, so reasoning can leave no room for text. */
export function segmentsOf(
  { maxTokens = Number.POSITIVE_INFINITY, tools, turn = 0, phrasing }: ProviderRequest,
  { outputTokens, reasoningTokens = 0 }: AnswerSize,
  toolTurns: number,
): Segments {
  const thought = Math.min(reasoningTokens, maxTokens);
  const precedesAnswer = tools === 'offered' && turn < toolTurns;
  const toolCall = tools === 'required' || precedesAnswer;
  const stop = toolCall ? undefined : phrasing?.stop;
  const isStopped = stop !== undefined && stop.tokens <= outputTokens;
  const fullTokens = isStopped ? stop.tokens : outputTokens;
  const isCut = reasoningTokens + fullTokens > maxTokens;
  return {
    reasoningTokens: thought,
    tokens: Math.min(fullTokens, maxTokens - thought),
    fullTokens,
    isStopped,
    toolCall,
    whole: !isCut && !precedesAnswer,
    ending: isCut ? 'length' : 'stop',
  };
}

/** For a server that reads the prompt of a client who has left, and only then notices. */
export const PROMPT_ONLY: Segments = {
  reasoningTokens: 0,
  tokens: 0,
  fullTokens: 0,
  isStopped: false,
  toolCall: false,
  whole: false,
  ending: 'abort',
};

/** Of a side call, which reads its input and says nothing. */
export const NO_OUTPUT: Segments = { ...PROMPT_ONLY, ending: 'stop' };

export function applyFault(schedule: Schedule, effect: FaultEffect): void {
  if (effect.do === 'pause') {
    schedule.pause = { ...effect.pause, after: Math.min(effect.pause.after, schedule.tokens) };
  } else if (effect.do === 'break' && effect.how === 'cut-call') {
    if (schedule.tokens > 0) cutCall(schedule, effect.after);
  } else if (effect.do === 'break') {
    schedule.whole &&= effect.after >= schedule.tokens;
    schedule.tokens = Math.min(effect.after, schedule.tokens);
    schedule.toolCall &&= effect.how !== 'empty' && effect.how !== 'refusal';
    schedule.ending = effect.how;
    schedule.errorStatus = effect.status;
  } else if (effect.do === 'linger' && schedule.ending === 'stop') schedule.ending = 'linger';
}

/** The call always has its first token, which names the tool, and never its last. */
function cutCall(schedule: Schedule, after: number): void {
  schedule.tokens = Math.min(Math.max(1, after), schedule.tokens);
  schedule.fullTokens = Math.max(schedule.fullTokens, schedule.tokens + 1);
  schedule.toolCall = true;
  schedule.whole = false;
  schedule.isStopped = false;
  schedule.ending = 'cut-call';
}
