// What each request would have taken had it been alone, which is all that the later stages should see.

import type { LoggedRequest } from '../../../runner/logs/log.ts';
import type { LeftRequest } from '../model.ts';
import { textOf } from '../times.ts';
import { lengthOf, predict, predictAlone, type StepTimes, spanMeter } from './steps.ts';
import { isEvidence, isServed, type Visit, waitOf } from './visits.ts';

export function takenAlone(visits: Visit[], step: StepTimes | undefined): Map<LoggedRequest, LeftRequest> {
  const served = visits.filter(isServed);
  const correct = step ? unbatcher(visits, step) : unqueue;
  const exact = served.filter((visit) => isEvidence(visit) && !visit.isRough).map(correct);
  const borrow = (visit: Visit, index: number): LoggedRequest => {
    const { request, first } = visit;
    const lead = exact[index % exact.length]?.firstTextMs;
    if (first === undefined || lead === undefined)
      return { ...request, firstTextMs: undefined, latencyMs: undefined };
    const { firstTextMs = 0, latencyMs = 0 } = correct(visit);
    return { ...request, firstTextMs: lead, latencyMs: lead + latencyMs - firstTextMs };
  };
  return new Map(
    served.map((visit, index) => [
      visit.request,
      { ...(visit.isRough ? borrow(visit, index) : correct(visit)), waitedMs: waitOf(visit) },
    ]),
  );
}

function unqueue({ request, start, first, end }: Visit): LoggedRequest {
  const from = Math.min(start, first ?? end);
  return { ...request, firstTextMs: first && first - from, latencyMs: end - from };
}

function unbatcher(visits: Visit[], step: StepTimes): (visit: Visit) => LoggedRequest {
  const meter = spanMeter(visits, step);
  return (visit) => {
    const { request } = visit;
    const { lead, rest } = meter(visit);
    const usual = predictAlone(rest, step);
    const restMs = usual && (lengthOf(rest) * usual) / predict(rest, step);
    if (lead) {
      const added = predict(lead, step) - predictAlone(lead, step);
      const firstTextMs = Math.max(lengthOf(lead) - added, lead.steps * step.tokenDelay);
      return { ...request, firstTextMs, latencyMs: firstTextMs + restMs };
    }
    // The batch slows only the tokens, so the steady fit must split the time as the step does.
    const tokensMs = Math.max(0, textOf(request) - 1) * step.tokenDelay;
    return { ...request, firstTextMs: usual && restMs * (1 - tokensMs / usual), latencyMs: restMs };
  };
}
