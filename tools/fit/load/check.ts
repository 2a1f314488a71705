// Under load, requests are not independent, so the check predicts a whole part of the log that it was not fitted on:
// the most users, or else the later half.

import { counted } from '../../../engine/results/phrase.ts';
import { isMeasured, type LoggedRequest } from '../../../runner/logs/log.ts';
import { compareHeldOut, type FitCheck } from '../check.ts';
import type { Model } from '../model.ts';
import { type FittedProvider, wasServedOrFailed } from '../provider.ts';
import { present } from '../quantiles.ts';
import { compareAmounts, type LogReplay } from '../replay.ts';
import { simulate } from '../simulate.ts';
import { fitOnKnown, replayProvider } from '../stages.ts';
import { busiest } from './stage.ts';
import { type Level, levelsIn, visitsIn } from './users.ts';

const REQUESTS_IN_ALL_RUNS = 4000;
const MAX_RUNS = 10;
/** A level of a long benchmark settles well within this many turns of each user. */
const MAX_TURNS = 30;

const wasMeasured = ({ requests }: Level): boolean => requests.some(isMeasured);
const runsFor = (requests: number): number =>
  Math.max(1, Math.min(MAX_RUNS, Math.floor(REQUESTS_IN_ALL_RUNS / requests)));

export function checkLoad(
  requests: LoggedRequest[],
  model: Model,
  seed: number,
): Promise<FitCheck | undefined> {
  const levels = levelsIn(requests).filter(wasMeasured);
  return levels.length > 1
    ? checkMostUsers(requests, levels.at(-1) as Level, model, seed)
    : checkHalf(requests, model, seed);
}

async function checkMostUsers(
  requests: LoggedRequest[],
  most: Level,
  model: Model,
  seed: number,
): Promise<FitCheck | undefined> {
  const known = fitOnKnown(requests, model, ({ concurrency = 0 }) => concurrency < most.users);
  if (!known) return undefined;
  const simulated = (await simulateLevel(most, known.settings as FittedProvider, seed)).flat();
  const check = compareHeldOut(known.left, most.requests.filter(wasServedOrFailed), simulated);
  return { ...check, predicts: `${counted(most.users, 'user')} from fewer` };
}

async function checkHalf(
  requests: LoggedRequest[],
  model: Model,
  seed: number,
): Promise<FitCheck | undefined> {
  if (requests[0]?.timeMs === undefined) return undefined;
  const stretch = busiest(visitsIn(requests, () => true)).map(({ request }) => request);
  const [from = 0, middle = 0, until = 0] = [0, stretch.length >> 1, -1].map((at) => stretch.at(at)?.timeMs);
  const isCalm = ({ timeMs = 0 }: LoggedRequest): boolean =>
    !model.spells.some(({ fromMs, untilMs }) => timeMs >= fromMs && timeMs < untilMs);
  const half = (isLater: boolean) => (request: LoggedRequest) =>
    (request.timeMs as number) >= middle === isLater && isCalm(request);
  const shows = (known: Model | undefined): boolean =>
    !!known?.settings[model.settings.queue ? 'queue' : 'batching'];

  // If the trouble came late, the earlier half has nothing to teach.
  const earlier = fitOnKnown(stretch, model, half(false));
  const later = shows(earlier) ? undefined : fitOnKnown(stretch, model, half(true));
  const [known, isHeldOut, predicts] =
    shows(later) && later
      ? [later, half(false), 'the earlier half from the later']
      : [earlier, half(true), 'the later half from the earlier'];
  const heldOut = stretch.filter(isHeldOut).filter(wasServedOrFailed);
  if (!known || heldOut.length === 0) return undefined;
  const logs = await simulate({
    provider: replayProvider({ ...model, settings: known.settings }, from, until),
    jobs: stretch,
    startMs: model.startMs,
    seed,
    runs: runsFor(stretch.length),
  });
  return { ...compareHeldOut(known.left, heldOut, logs.flat().filter(isHeldOut)), predicts };
}

/** Users wait for each answer, so their logged arrivals would be wrong for any other server, however close. */
export async function replayLevels(levels: Level[], model: Model, seed: number): Promise<LogReplay> {
  const latencies = (requests: LoggedRequest[]): number[] => present(requests, ({ latencyMs }) => latencyMs);
  const replay: LogReplay = {
    jobs: 0,
    runs: MAX_RUNS,
    comparisons: [],
    logs: { observed: [], simulated: [] },
  };
  for (const level of levels.filter(wasMeasured)) {
    const logs = await simulateLevel(level, model.settings as FittedProvider, seed);
    const compared = compareAmounts('latency_mean_ms', latencies(level.requests), logs.map(latencies), false);
    replay.comparisons.push(...compared.map((each) => ({ ...each, users: level.users })));
    replay.jobs += level.requests.length;
    replay.runs = Math.min(replay.runs, logs.length);
  }
  return replay;
}

function simulateLevel(
  { users, requests }: Level,
  provider: FittedProvider,
  seed: number,
): Promise<LoggedRequest[][]> {
  const jobs = requests.slice(0, MAX_TURNS * users);
  const visits = visitsIn(
    jobs.map((request) => ({ ...request, timeMs: undefined })),
    () => true,
  );
  const forMs = (visits.at(-1)?.arrival ?? 0) - (visits[0]?.arrival ?? 0) + 1;
  return simulate({
    provider,
    jobs: requests,
    users: { count: users, forMs },
    seed,
    runs: runsFor(4 * jobs.length),
  });
}
