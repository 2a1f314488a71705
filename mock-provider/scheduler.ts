// From a request to what will be made for it: its size as it arrives, and its timetable once it starts.

import type { Streams } from '../lib/time/random.ts';
import type { Need } from './admission.ts';
import { PromptCache } from './cache.ts';
import type { FaultEffect } from './faults/fault.ts';
import type { FaultRules } from './faults/rules.ts';
import { drawPace, drawSideDelay } from './pace.ts';
import type { CacheUse } from './prefixes.ts';
import type { Idempotency, ProviderRequest } from './request.ts';
import {
  type AnswerSize,
  applyFault,
  NO_OUTPUT,
  type Schedule,
  type Segments,
  segmentsOf,
} from './schedule.ts';
import type { ProviderSettings } from './settings.ts';

/** Requests with no script count as the attempts of this one job. */
export const UNSCRIPTED_JOB = -1;

/** A request that is to be generated, with all that is settled as it arrives. */
export interface Order {
  request: ProviderRequest;
  nth: number;
  effect: FaultEffect | undefined;
  idempotency: Idempotency | undefined;
  segments: Segments;
  prefixes: CacheUse | undefined;
  need: Need;
}

export class Scheduler {
  private readonly cache: PromptCache | undefined;

  constructor(
    private readonly settings: ProviderSettings,
    private readonly faults: FaultRules,
    private readonly paces: Streams,
    private readonly unscriptedSize: (nth: number) => AnswerSize,
  ) {
    this.cache = settings.cache && new PromptCache(settings.cache);
  }

  orderFor(
    request: ProviderRequest,
    nth: number,
    effect: FaultEffect | undefined,
    idempotency: Idempotency | undefined,
    now: number,
  ): Order {
    const { script, inputTokens, side, choices = 1 } = request;
    const maxTokens = request.maxTokens && request.maxTokens * choices;
    const size = script ?? this.unscriptedSize(nth);
    const segments = side ? NO_OUTPUT : segmentsOf(request, size, this.settings.toolCalls ?? 0);
    const prefixes = side ? undefined : this.cache?.useFor(request);
    const countedInput = this.countedInput(inputTokens, this.cachedTokens(prefixes, now));
    const outputTokens = (segments.reasoningTokens + segments.tokens) * choices;
    const need = { countedInput, outputTokens, maxTokens, memory: inputTokens + outputTokens };
    return { request, nth, effect, idempotency, segments, prefixes, need };
  }

  private cachedTokens(prefixes: CacheUse | undefined, now: number): number {
    return (prefixes && this.cache?.find(prefixes.reads, now)) ?? 0;
  }

  /** The input tokens that count against the limits. */
  countedInput(inputTokens: number, cachedTokens: number): number {
    return this.settings.cache?.countsAgainstLimits ? inputTokens : inputTokens - cachedTokens;
  }

  scheduleFor({ request, nth, effect, segments, prefixes }: Order, now: number, inflight: number): Schedule {
    const { settings } = this;
    const { script, inputTokens } = request;
    const job = script?.id ?? UNSCRIPTED_JOB;
    const pace = drawPace(settings, this.paces, job, nth);
    const slowStart = request.effect ? 1 : this.faults.slownessOf('firstToken', job, nth, now, request.model);
    const slowTokens = request.effect ? 1 : this.faults.slownessOf('tokens', job, nth, now, request.model);
    const cachedTokens = this.cachedTokens(prefixes, now);
    const promptMs = pace.firstTokenDelay + inputTokens * (settings.inputTokenDelay ?? 0);
    const saved = cachedTokens && ((settings.cache?.saves ?? 0) * cachedTokens) / inputTokens;
    const schedule: Schedule = {
      startedAt: now,
      leadMs: (promptMs * (1 - saved) + settings.slowdown * inflight) * slowStart,
      holdMs: inputTokens * (settings.batching?.perInputToken ?? 0) * (1 - saved) * slowStart,
      tokenDelay: (request.tokenDelay ?? pace.tokenDelay) * slowTokens,
      inputTokens,
      cachedTokens,
      cacheWriteTokens: Math.max(0, (prefixes?.writes.at(-1)?.tokens ?? 0) - cachedTokens),
      reasoningTokens: segments.reasoningTokens,
      tokens: segments.tokens,
      fullTokens: segments.fullTokens,
      isStopped: segments.isStopped,
      choices: request.choices ?? 1,
      toolCall: segments.toolCall,
      whole: segments.whole,
      ending: segments.ending,
    };
    if (request.side) schedule.leadMs = drawSideDelay(settings, this.paces, job, nth) * slowStart;
    if (effect) applyFault(schedule, effect);
    if (prefixes) this.cache?.keep(prefixes.writes, now, now + schedule.leadMs + schedule.holdMs);
    return schedule;
  }
}
