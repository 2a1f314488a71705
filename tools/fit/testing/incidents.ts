// Logs whose truth is known. This file imports nothing, so that a fault in the mock's limits, faults or random
// streams cannot hide behind the same fault here.

export interface TrueLimit {
  counts: 'requests' | 'tokens' | 'concurrency';
  size: number;
  window?: 'bucket' | 'fixed' | 'sliding';
  countsRefusals?: boolean;
}

export interface Incident {
  seed: number;
  seconds?: number;
  /** Jobs a second at each time. */
  rate?: (second: number) => number;
  limits?: TrueLimit[];
  /** The share of the admitted requests that fail, at each time, and with what. */
  failing?: (second: number) => number;
  status?: number;
  /** How many times as long the first token and the others take, at each time. */
  slow?: (second: number) => [number, number];
  attempts?: number;
  /** In seconds, before retry `n` from 0. */
  wait?: (n: number, luck: number, untilMinuteEnds: number) => number;
}

export interface Row {
  timeMs: number;
  job: number;
  attempt: number;
  status: number;
  inputTokens: number;
  /** Only for a request that was served. */
  outputTokens?: number;
  firstTextMs?: number;
  tookMs: number;
}

/** Mulberry32. */
export function dice(seed: number): () => number {
  let state = Math.imul(seed, 2654435761);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return (((mixed ^ (mixed >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
}

interface Guard {
  hasRoom(now: number, tokens: number): boolean;
  take(now: number, tokens: number, until: number): void;
}

function guard({ counts, size, window }: TrueLimit, minuteStart: number): Guard {
  const cost = (tokens: number): number => (counts === 'tokens' ? tokens : 1);
  if (window === 'bucket') {
    let [left, filledAt] = [size, 0];
    return {
      hasRoom(now, tokens) {
        [left, filledAt] = [Math.min(size, left + ((now - filledAt) * size) / 60), now];
        return left >= cost(tokens);
      },
      take(_, tokens) {
        left = Math.max(0, left - cost(tokens));
      },
    };
  }
  let held: { until: number; amount: number }[] = [];
  return {
    hasRoom(now, tokens) {
      held = held.filter(({ until }) => until > now);
      return held.reduce((total, { amount }) => total + amount, cost(tokens)) <= size;
    },
    take(now, tokens, end) {
      const until =
        window === 'sliding' ? now + 60 : window ? now + 60 - ((now + 60 - minuteStart) % 60) : end;
      held.push({ until, amount: cost(tokens) });
    },
  };
}

/** As a client would log it: the provider sees each request 10 to 30 ms later, and the answer takes as long back. */
export function happen(incident: Incident): Row[] {
  const { seed, seconds = 600, rate = () => 2, limits = [], failing = () => 0.01, status = 503 } = incident;
  const { slow = () => [1, 1], attempts = 4, wait = (n, luck) => 0.5 * 2 ** n * (1 - luck / 4) } = incident;
  const random = dice(seed);
  const about = (median: number, spread: number): number =>
    median * Math.exp(spread * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()));
  const minuteStart = 60 * random();
  const guards = limits.map((limit) => ({ ...limit, ...guard(limit, minuteStart) }));
  const trip = (): number => 0.01 + 0.02 * random();

  type Sent = { at: number; seen: number; job: number; attempt: number; input: number; output: number };
  const retries: Sent[] = [];
  const rows: Row[] = [];
  const receive = (request: Sent): void => {
    const { at, seen, job, attempt, input, output } = request;
    const [lateStart, slowTokens] = slow(seen) as [number, number];
    const first = about(0.5, 0.5) * lateStart;
    const end = seen + first + (output - 1) * about(0.02, 0.2) * slowTokens;
    const isRefused = guards.filter((each) => !each.hasRoom(seen, input + output)).length > 0;
    const outcome = isRefused ? 429 : random() < failing(seen) ? status : 200;
    for (const each of guards)
      if (outcome === 200 || (isRefused && each.countsRefusals)) each.take(seen, input + output, end);
    const back = (outcome === 200 ? end : seen) + trip();
    const served = outcome === 200 && {
      outputTokens: output,
      firstTextMs: (back - end + seen + first - at) * 1000,
    };
    rows.push({
      timeMs: at * 1000,
      job,
      attempt,
      status: outcome,
      inputTokens: input,
      tookMs: (back - at) * 1000,
      ...served,
    });
    if (outcome === 200 || attempt >= attempts) return;
    const again = back + wait(attempt - 1, random(), 60 - ((seen + 60 - minuteStart) % 60));
    const retry = { ...request, at: again, seen: again + trip(), attempt: attempt + 1 };
    retries.splice(retries.findLastIndex((other) => other.seen <= retry.seen) + 1, 0, retry);
  };

  for (let [at, job, seen] = [0, 0, 0]; at < seconds; at -= Math.log(random()) / rate(at), job++) {
    seen = Math.max(seen, at + trip());
    while (retries[0] && retries[0].seen < seen) receive(retries.shift() as Sent);
    receive({
      at,
      seen,
      job,
      attempt: 1,
      input: Math.ceil(about(800, 0.5)),
      output: 1 + Math.ceil(about(150, 0.5)),
    });
  }
  while (retries[0]) receive(retries.shift() as Sent);
  return rows.sort((a, b) => a.timeMs - b.timeMs);
}

export function toCsv(rows: Row[], { hasIds = true, stampMs = 1 } = {}): string {
  const lines = rows.map(({ timeMs, job, status, inputTokens, outputTokens, firstTextMs, tookMs }) =>
    [
      new Date(Date.UTC(2026, 2, 9) + timeMs)
        .toISOString()
        .slice(0, stampMs === 1 ? 23 : stampMs === 1000 ? 19 : 16),
      hasIds ? `job-${job}` : '',
      status,
      inputTokens,
      outputTokens,
      firstTextMs?.toFixed(0),
      tookMs.toFixed(0),
    ].join(),
  );
  return ['timestamp,request_id,status,input_tokens,output_tokens,ttft_ms,latency_ms', ...lines].join('\n');
}

export const LIMIT_KINDS: Omit<TrueLimit, 'size'>[] = [
  ...(['requests', 'tokens'] as const).flatMap((counts) =>
    (['bucket', 'fixed', 'sliding'] as const).map((window) => ({ counts, window })),
  ),
  { counts: 'concurrency' },
];

/** Traffic at 60% of a limit of no round size, which for three minutes rises to between 1.6 and 2.2 times it. */
export function storm(kind: Omit<TrueLimit, 'size'>, seed: number): Incident & { limits: [TrueLimit] } {
  const random = dice(seed + 1e6);
  const perSecond = 1.5 + 3 * random();
  const size = Math.round(perSecond * { requests: 60, tokens: 60 * 1077, concurrency: 4 }[kind.counts]);
  const [from, peak] = [120 + 120 * random(), 1.6 + 0.6 * random()];
  const rate = (second: number): number => perSecond * (second > from && second < from + 180 ? peak : 0.6);
  return { seed, rate, limits: [{ ...kind, size }], attempts: 2 + Math.floor(4 * random()) };
}

/** Every request fails for between 10 and 120 s. */
export function outage(seed: number): Incident & { from: number; until: number } {
  const random = dice(seed + 2e6);
  const from = 100 + 300 * random();
  const until = from + 10 + 110 * random();
  const steady = 0.03 * random();
  return { seed, from, until, failing: (second) => (second >= from && second < until ? 1 : steady) };
}

/** Traffic that rises and falls, and a provider that does not change. In every other log its failures are 429s. */
export function steadyNoise(seed: number): Incident {
  const random = dice(seed + 3e6);
  const [share, perSecond] = [0.15 * random() ** 2, 0.5 + 4 * random()];
  const rate = (second: number): number => perSecond * (1 + 0.6 * Math.sin(second / 70));
  return { seed, rate, failing: () => share, status: seed % 2 ? 429 : 503 };
}
