// The stage that puts waits down to a queue and slowness to batching, so that neither is taken for a spell.
//
//   visits → the room, and so each start → the queue's refusals → the step → each request's times alone

import { mean } from 'simple-statistics';
import { formatNumber, formatValue } from '../../../engine/results/format.ts';
import { counted } from '../../../engine/results/phrase.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { RATE_LIMITED } from '../../../runner/logs/status-codes.ts';
import type { Model } from '../model.ts';
import type { FittedProvider } from '../provider.ts';
import { countUpTo, present, spellTime } from '../quantiles.ts';
import { ASSUMED_TOKENS, paceOf } from '../times.ts';
import { takenAlone } from './alone.ts';
import { type FittedQueue, findRefusals } from './refusals.ts';
import { findRoom } from './room.ts';
import { markRough } from './rough.ts';
import { findStep, type StepTimes } from './steps.ts';
import { levelsIn, visitsIn } from './users.ts';
import { inOrderServed, isServed, queueUp, type ServerRoom, type Visit, waitOf } from './visits.ts';

/** A longer log is judged on this many requests around its busiest moment. */
export const MAX_VISITS = 4000;
const DISCONNECT_ASSUMED =
  'A log cannot show what the server does when a client leaves, so it is taken to finish the work. If it is vLLM or llama.cpp, say so with --like.';

/** The check learns only from the requests that are `isKnown`. */
export function fitLoad(model: Model, isKnown: (request: LoggedRequest) => boolean = () => true): Model {
  const { left, given } = model;
  const levels = levelsIn(left).length;
  // One level with no timestamps has one load, which shows nothing about any other.
  const arrivals =
    left[0]?.timeMs !== undefined || levels > 1 || given.slots ? inOrderServed(visitsIn(left, isKnown)) : [];
  const room = findRoom(busiest(arrivals), { slots: given.slots });
  const isBounded = !!(room.slots ?? room.memory);
  const visits = isBounded ? markRough(queueUp(arrivals, room)) : arrivals;
  const step = findStep(busiest(visits), levels > 1, isBounded);
  if (!isBounded && !step) return { ...model, left: left.filter(isKnown) };

  const { queue, refused } = findRefusals(visits);
  const gone = new Set(refused.map(({ request }) => request));
  const alone = takenAlone(visits, step);
  return {
    ...model,
    left: left
      .filter((request) => isKnown(request) && !gone.has(request))
      .map((request) => alone.get(request) ?? request)
      // What still differs between a benchmark's levels is the load's doing, and must not be taken for a spell.
      .map((request) => (levels > 1 ? { ...request, timeMs: undefined } : request)),
    step,
    settings: { ...model.settings, ...settingsFor(model, room, queue, step) },
    findings: [
      ...model.findings,
      ...(isBounded ? [describeQueue(room, queue, visits, refused.length, !!given.slots)] : []),
      ...(step ? [describeStep(step, left[0]?.inputTokens !== undefined)] : []),
      ...(given.like ? [] : [DISCONNECT_ASSUMED]),
    ],
  };
}

/** The mock scales a whole step by a request's drawn `tokenDelay` over its mean, so `perRequest` must match that mean. */
export function scaleStep(model: Model): Model {
  const { step, left, settings } = model;
  const paces = present(left, paceOf);
  if (!step?.perRequest || paces.length === 0) return model;
  const perRequest = spellTime((step.perRequest * mean(paces)) / step.tokenDelay);
  return { ...model, settings: { ...settings, batching: { ...settings.batching, perRequest } } };
}

export function busiest(visits: Visit[]): Visit[] {
  if (visits.length <= MAX_VISITS) return visits;
  const ends = new Float64Array(visits.map(({ end }) => end)).sort();
  let [peak, most] = [0, 0];
  for (const [index, { arrival, isKnown }] of visits.entries()) {
    const present = index - countUpTo(ends, arrival);
    if (isKnown && present > most) [peak, most] = [index, present];
  }
  // Most of it lies before the peak, where the queue builds up.
  const from = Math.max(0, Math.min(peak - 0.75 * MAX_VISITS, visits.length - MAX_VISITS));
  return visits.slice(from, from + MAX_VISITS);
}

function settingsFor(
  model: Model,
  room: ServerRoom,
  queue: FittedQueue,
  step?: StepTimes,
): Partial<FittedProvider> {
  const { slots, memory } = room;
  // What looked like a limit on requests at once was the slots and a full queue together.
  const atOnce = slots && model.settings.concurrency;
  const full = atOnce ? { max: Math.max(0, atOnce - slots), status: RATE_LIMITED } : {};
  const batching = {
    ...(step?.perRequest && { perRequest: spellTime(step.perRequest) }),
    ...(step?.perInputToken && { perInputToken: spellTime(step.perInputToken) }),
    ...(memory && { memory }),
  };
  return {
    ...(slots && { concurrency: slots }),
    ...((slots ?? memory) && { queue: { ...full, ...queue } }),
    ...((step ?? memory) && { batching }),
  };
}

function describeQueue(
  room: ServerRoom,
  queue: FittedQueue,
  visits: Visit[],
  refused: number,
  isGiven: boolean,
): string {
  const has = [
    room.slots && `${counted(room.slots, 'slot')}${isGiven ? ', as you said' : ''}`,
    room.memory && `memory for about ${formatNumber(Number(room.memory.toPrecision(3)))} tokens`,
  ].filter(Boolean);
  const waits = visits.filter(isServed).map(waitOf).filter(Boolean);
  const longest = waits.reduce((a, b) => Math.max(a, b), 0);
  const when = [
    queue.timeout && `after ${queue.timeout.replace(/m?s$/, ' $&')}`,
    queue.max !== undefined && `with ${formatNumber(queue.max)} waiting`,
  ].filter(Boolean);
  return [
    `The server has ${has.join(', and ')}.`,
    waits.length > 0
      ? `In all, ${counted(waits.length, 'request')} waited in its queue, for up to ${formatValue(longest, 'ms')}.`
      : 'The log shows no wait, so a queue with no bound is assumed.',
    ...(refused > 0
      ? [`It refused ${formatNumber(refused)} with ${queue.status}, ${when.join(' or ')}.`]
      : []),
  ].join(' ');
}

function describeStep({ tokenDelay, perRequest, perInputToken }: StepTimes, countsInput: boolean): string {
  const time = (ms: number): string => formatValue(ms, 'ms');
  const prompts = countsInput
    ? ` Each 1,000 prompt tokens hold everyone up for ${time(1000 * perInputToken)}.`
    : ` Each prompt, taken as ${ASSUMED_TOKENS.inputTokens} tokens, holds everyone up for ${time(ASSUMED_TOKENS.inputTokens * perInputToken)}.`;
  return [
    `The server slows under load: a token takes ${time(tokenDelay)} alone`,
    perRequest > 0 ? `, and ${time(perRequest)} more for each other request.` : '.',
    perInputToken > 0 ? prompts : '',
  ].join('');
}
