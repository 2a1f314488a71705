// The scenario that a fit writes, with the comments that say where each part comes from.

import { Document, isMap, isPair, isScalar, isSeq, visit } from 'yaml';
import { formatNumber } from '../../engine/results/format.ts';
import type { Flow } from '../../engine/scenario/workload.ts';
import { MINUTE_MS } from '../../lib/limits/rate-window.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { RATE_LIMITED } from '../../runner/logs/status-codes.ts';
import { type Level, THINK } from './load/users.ts';
import type { FittedProvider } from './provider.ts';
import { ascending, present, quantile, spellTime } from './quantiles.ts';
import type { FittedPremise } from './rests-on.ts';
import { tokensOf } from './sizes.ts';

export interface Draft {
  requests: LoggedRequest[];
  /** With no name if the log was not split. */
  providers: { name?: string; settings: FittedProvider }[];
  /** The most users that a benchmark had. They are then the workload. */
  level?: Level;
  /** Absent if the log has no timestamps, or is a benchmark's. */
  trace?: Omit<NonNullable<Flow['trace']>, 'speed'>;
  /** When in a run the log begins. */
  startMs: number;
  /** The arm that behaves as the log's client did, if the log shows that. */
  logged?: object;
  restsOn: FittedPremise[];
}

/** Fewer runs of a long log tell as much as many of a short one. */
const JOBS_IN_ALL_RUNS = 600_000;
const TURNS = 10;
const CANNOT_TELL =
  'A log cannot tell limits that were never reached, what the provider does under more load, its prices, or stalls within a stream.';

export function scenarioOf({
  requests,
  providers,
  level,
  trace,
  startMs,
  logged,
  restsOn,
}: Draft): Record<string, unknown> {
  const names = providers.flatMap(({ name }) => name ?? []);
  const retry = { attempts: 3 };
  return {
    question: questionFor(providers),
    runs: trace ? Math.max(3, Math.min(30, Math.floor(JOBS_IN_ALL_RUNS / requests.length))) : level ? 10 : 30,
    ...(names.length > 0
      ? { providers: Object.fromEntries(providers.map(({ name, settings }) => [name, settings])) }
      : { provider: providers[0]?.settings }),
    workload: {
      ...(trace ? { trace } : level ? { users: usersOf(level) } : { poisson: { perSecond: 1, for: '10m' } }),
      ...(startMs > 0 && { from: `${startMs / 1000}s` }),
      ...tokensOf(requests, !!trace),
    },
    arms: {
      ...(logged && { logged }),
      patient: { retry },
      timed: {
        retry: { ...retry },
        timeout: timeoutOf(requests),
        ...(names.length > 1 && { route: { to: names } }),
      },
    },
    fitted: [
      ...providers.flatMap(({ name, settings }) =>
        Object.keys(settings)
          .filter((key) => key !== 'like')
          .map((key) => `${name ? `providers.${name}` : 'provider'}.${key}`),
      ),
      ...Object.keys(logged ?? {}).map((key) => `arms.logged.${key}`),
    ],
    restsOn,
  };
}

function questionFor(providers: Draft['providers']): string {
  if (providers.length > 1) return 'What do a timeout and a failover gain on these providers?';
  const {
    limits,
    concurrency,
    queue,
    batching,
    faults = [],
  } = (providers[0] as Draft['providers'][number]).settings;
  if (queue ?? batching) return 'Which policy keeps this server useful under load?';
  const hadIncident = limits ?? concurrency ?? faults.some(({ from }) => from);
  return hadIncident
    ? 'Which policy would have got through this log?'
    : 'What does a timeout gain on this provider?';
}

/** The log's busiest benchmark level, for long enough to settle. */
function usersOf({ users, requests }: Level): object {
  const usualMs = quantile(ascending(present(requests, ({ latencyMs }) => latencyMs)), 0.5) ?? 0;
  return { count: users, for: `${Math.max(1, Math.round((TURNS * usualMs) / MINUTE_MS))}m`, think: THINK };
}

function timeoutOf(requests: LoggedRequest[]): object {
  const [firsts, latencies] = (['firstTextMs', 'latencyMs'] as const).map((time) =>
    ascending(present(requests, (request) => request[time])),
  ) as [Float64Array, Float64Array];
  const [key, times] = firsts.length > 0 ? ['firstText', firsts] : ['total', latencies];
  return { [key]: spellTime(quantile(times, 0.99)) };
}

/** JSON has no comments, so there the chief ones are the scenario's caveat. */
export function jsonOf(draft: Draft): string {
  const caveat = [
    limitsComment(draft.requests),
    CANNOT_TELL,
    ...((draft.trace ?? draft.level) ? [] : [NO_TIMESTAMPS]),
  ].join(' ');
  return `${JSON.stringify({ ...scenarioOf(draft), caveat }, null, 2)}\n`;
}

const NO_TIMESTAMPS =
  'The log has no timestamps, so the arrival rate is a placeholder: put your own in its place.';
const COMMENTS: Record<string, string> = {
  firstTokenDelay: 'Fitted: the wait for the first token, drawn once a request.',
  inputTokenDelay: 'Fitted: added to that wait for each token of the prompt.',
  tokenDelay: 'Fitted: the time a token, drawn once a request.',
  limits: 'Fitted: the limit that best tells the refused requests from the others.',
  concurrency: 'Fitted: the most requests that were served at once.',
  queue: 'Fitted: a request that finds no room waits its turn.',
  batching:
    'Fitted: how requests slow one another down. The delays above are those of a request that is alone.',
  faults: 'Fitted: spells first. Each rate is a share of the requests that the rules above it let through.',
  arms: `"patient" and "timed" are policies to start from, not advice. The timeout is the log's p99.`,
  logged: "Fitted: retries as the log's client did.",
  restsOn: 'Every answer about this scenario repeats these. Delete one only when it no longer holds.',
  fitted: 'What was taken from the log. All else is a default or a starting point.',
};

export function yamlOf(draft: Draft): string {
  const document = new Document(scenarioOf(draft), { aliasDuplicateObjects: false });
  const provider = `${limitsComment(draft.requests)} ${CANNOT_TELL} Add those that you know, such as limits: { rpm: 500, tpm: 200000 }.`;
  const shift =
    draft.startMs > 0 ? ' They start late, so that the fixed window refills when it did in the log.' : '';
  const workload = draft.trace
    ? `The log's own jobs, with their arrivals and token counts.${shift}`
    : draft.level
      ? 'The most users that the log had, with its sizes. For your own traffic, put poisson or trace in their place.'
      : NO_TIMESTAMPS;
  const comments: Record<string, string> = { ...COMMENTS, provider, providers: provider, workload };
  visit(document, {
    Map(_, map, path) {
      const owner = path.at(-2);
      if (isPair(owner) && String(owner.key) === 'faults' && isSeq(path.at(-1))) map.flow = true;
    },
    Pair(_, { key, value }, path) {
      if (!isScalar(key)) return;
      const isTop = path.length === 2;
      // A provider's name is the log's text, and could be any of these words.
      const isName = path.length === 4 && path[3] === document.get('providers');
      const text = Object.hasOwn(comments, String(key.value)) && !isName && comments[String(key.value)];
      if (text) Object.assign(key, { commentBefore: comment(text), spaceBefore: isTop });
      if (isMap(value) && !isTop && value.items.length <= 3 && !isName && path.length > 4) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 110 });
}

function limitsComment(requests: LoggedRequest[]): string {
  const admitted = requests.filter(({ status }) => status !== RATE_LIMITED);
  const reached =
    admitted.length < requests.length ? 'Some requests got 429.' : 'No request got 429, so no limit is set.';
  const times = present(admitted, ({ timeMs }) => timeMs);
  let [first, most] = [0, 0];
  for (const [last, time] of times.entries()) {
    while (time - (times[first] as number) >= 60_000) first++;
    most = Math.max(most, last - first + 1);
  }
  return most > 0 ? `${reached} Requests admitted in the busiest minute: ${formatNumber(most)}.` : reached;
}

/** Wrapped at spaces. Nothing in the text can end the comment. */
function comment(text: string): string {
  const lines = text.replace(/[\s\p{Cc}]+/gu, ' ').match(/\S.{0,100}(?= |$)|\S+/g) ?? [];
  return lines.map((line) => ` ${line}`).join('\n');
}
