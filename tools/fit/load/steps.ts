// Fits the time of a batching server's step, as the mock has it:
//
//   a span = its steps × (tokenDelay + perRequest × others) + perInputToken × the prompt tokens read meanwhile
//
// A streamed request gives two spans, before and after its first text. The one before also has a delay of its own.

import { sampleCorrelation } from 'simple-statistics';
import { median } from '../quantiles.ts';
import { inputOf, outputOf, reasoningOf, textOf } from '../times.ts';
import { FEWEST, goTogether, rankCorrelation, STRONG } from './correlation.ts';
import { dot, nonNegativeFit } from './least-squares.ts';
import { othersMeter, promptMeter, type TimeRange } from './overlap.ts';
import { isEvidence, tookRoom, type Visit, waitOf } from './visits.ts';

export interface StepTimes {
  tokenDelay: number;
  perRequest: number;
  perInputToken: number;
  firstTokenDelay: number;
  inputTokenDelay: number;
}

export interface AnswerSpan extends TimeRange {
  steps: number;
  others: number;
  prompts: number;
  /** Only for a span that begins at the request's start. */
  input?: number;
}

/** `lead` is absent if the request was not streamed, and `rest` is then all of it. */
export type SpanMeter = (visit: Visit) => { lead?: AnswerSpan; rest: AnswerSpan };

/**
 * Each round leaves out the answers that took this many times as long as the last round's step says. A slow spell
 * crowds the server and so passes for batching at first, which the strict rounds undo. The last let the noise back in.
 */
const ROUNDS = [Infinity, 1.5, 1.5, 1.5, 1.5, 2, 2];
/** A benchmark's levels are not searched for spells, so only stalls are left out. */
const STALL = 3;
const FAIR_CORRELATION = 0.5;
const LEAST_SLOWING = 1.03;
const UNSHARED = { perRequest: 0, perInputToken: 0, firstTokenDelay: 0, inputTokenDelay: 0 };

export const lengthOf = ({ from, until }: TimeRange): number => until - from;

function termsOf({ steps, others, prompts, input }: AnswerSpan): number[] {
  return [steps, steps * others, prompts, input === undefined ? 0 : 1, input ?? 0];
}

export function predict(span: AnswerSpan, step: StepTimes): number {
  const { tokenDelay, perRequest, perInputToken, firstTokenDelay, inputTokenDelay } = step;
  return dot(termsOf(span), [tokenDelay, perRequest, perInputToken, firstTokenDelay, inputTokenDelay]);
}

export function predictAlone(span: AnswerSpan, step: StepTimes): number {
  return predict({ ...span, others: 0, prompts: 0 }, step);
}

export function spanMeter(visits: Visit[], { tokenDelay, perRequest }: StepTimes): SpanMeter {
  const running = visits.filter(tookRoom);
  const startOf = ({ start, first, end }: Visit): number => Math.min(start, first ?? end);
  const others = othersMeter(
    running.map((visit) => ({ from: startOf(visit), until: visit.end })),
    (count) => tokenDelay + perRequest * count || 1,
  );
  // Prompts that are read together get their first tokens together, give or take some of a step.
  const margin = tokenDelay / 2;
  const prompts = promptMeter(
    running.map((visit) => ({
      at:
        visit.first === undefined || reasoningOf(visit.request) > 0
          ? startOf(visit) + 2 * margin
          : visit.first,
      // With neither first tokens nor sizes, a prompt's time cannot be told from its answer's.
      tokens: visit.first === undefined ? (visit.request.inputTokens ?? 0) : inputOf(visit.request),
    })),
  );
  const span = (from: number, until: number, steps: number, input?: number): AnswerSpan => ({
    from,
    until,
    steps,
    input,
    others: others({ from, until }),
    prompts: prompts({ from: from + margin, until: until + margin }),
  });
  return (visit) => {
    const { request, first, end } = visit;
    if (first === undefined) return { rest: span(startOf(visit), end, outputOf(request), inputOf(request)) };
    return {
      lead: span(startOf(visit), first, reasoningOf(request) + 1, inputOf(request)),
      rest: span(first, end, Math.max(0, textOf(request) - 1)),
    };
  };
}

/**
 * Gives nothing unless the load is what made requests slow. `isSet` says that a benchmark chose the load,
 * and `isBounded` that the server is known to have only so much room.
 */
export function findStep(visits: Visit[], isSet: boolean, isBounded: boolean): StepTimes | undefined {
  const isTimed = (visit: Visit): boolean =>
    isEvidence(visit) &&
    !(visit.isRough && visit.first === undefined) &&
    textOf(visit.request) > 1 &&
    visit.end > (visit.first ?? visit.start);
  const evidence = visits.filter(isTimed);
  if (evidence.length < FEWEST) return undefined;
  const usualPace = median(
    evidence.map(({ request, start, first, end }) => (end - (first ?? start)) / textOf(request)),
  );
  let step: StepTimes = { ...UNSHARED, tokenDelay: usualPace };
  for (const outlier of ROUNDS)
    if (step.tokenDelay > 0)
      step = refine(evidence, spanMeter(visits, step), step, isSet ? Math.max(outlier, STALL) : outlier);
  if (!(step.tokenDelay > 0)) return undefined;

  const rests = (all: Visit[], which: Visit[]): AnswerSpan[] =>
    which.map(spanMeter(all, step)).map(({ rest }) => rest);
  const slowing = (span: AnswerSpan): number =>
    predict(expected(span, step), step) / predictAlone(span, step);
  const spans = rests(visits, evidence);
  const [observed, explained] = [
    spans.map((span) => lengthOf(span) / predictAlone(span, step)),
    spans.map(slowing),
  ];
  if (!explained.some((each) => each >= LEAST_SLOWING)) return undefined;
  // Once the slots are full every level is alike, which blunts a correlation of ranks.
  if (isSet)
    return goTogether(explained, observed) || sampleCorrelation(explained, observed) >= FAIR_CORRELATION
      ? step
      : undefined;
  if (isBounded && rankCorrelation(explained, observed) >= STRONG) return step;
  // A slow spell makes requests overlap too. So the overlap is taken as it would have been at one steady pace,
  // which depends only on when they came and how large they were.
  const steady = (visit: Visit): Visit => ({
    ...visit,
    first: undefined,
    end: visit.start + usualPace * outputOf(visit.request),
  });
  const offered = rests(visits.map(steady), evidence.map(steady)).map(({ others }) => others);
  return goTogether(offered, observed) ? step : undefined;
}

/** A span that is slow by chance meets more prompts. This counts those that it would have met in its usual time. */
function expected(span: AnswerSpan, step: StepTimes): AnswerSpan {
  if (span.input !== undefined) return span;
  return { ...span, prompts: (span.prompts * predict(span, step)) / lengthOf(span) };
}

function refine(evidence: Visit[], meter: SpanMeter, step: StepTimes, outlier: number): StepTimes {
  const equations = evidence.flatMap((visit) => {
    const { lead, rest } = meter(visit);
    // The start of a request that waited is only inferred, which is too rough for so short a span.
    const spans = [expected(rest, step), ...(lead && !visit.isRough && waitOf(visit) === 0 ? [lead] : [])];
    const usual = predict(rest, step);
    const isStall = (span: AnswerSpan): boolean =>
      lengthOf(span) > (span === lead ? Math.max(outlier, STALL) : outlier) * predict(span, step);
    return spans
      .filter((span) => !isStall(span))
      .map((span) => ({ terms: termsOf(span), value: lengthOf(span), weight: 1 / usual }));
  });
  const [tokenDelay = 0, perRequest = 0, perInputToken = 0, firstTokenDelay = 0, inputTokenDelay = 0] =
    nonNegativeFit(equations);
  return { tokenDelay, perRequest, perInputToken, firstTokenDelay, inputTokenDelay };
}
