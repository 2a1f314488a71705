// One job's story as rows of a time, what happened and why.

import { counted } from '../results/phrase.ts';
import { queueSpan } from '../results/queue-span.ts';
import type { AttemptFields } from '../run/attempt-log.ts';
import type { Arm } from '../scenario/schema.ts';
import type { JobHistory, Move } from './history.ts';

type Line = [at: number, what: string, why?: string];

const WAITS_IN: Partial<Record<Move['state'], string>> = {
  inbox: 'waits for the worker to restart',
  retrying: "waits for its envelope's retry",
  queued: "waits in its envelope's queue",
  deferred: 'is deferred by its envelope',
};

const REASONS: Record<string, string> = { hedge: 'a hedge, as no text had come', failover: 'a failover' };

export function historyRows({ arrived_ms, attempts, moves }: JobHistory, arm: Arm): string[][] {
  const ending = moves.at(-1) as Move;
  const lines: Line[] = [
    ...attempts.flatMap((attempt) => [
      ...waitsBefore(attempt, arm),
      lineOf(unlessStopped(attempt, ending), attempts),
    ]),
    ...moves.flatMap(({ state, at_ms }): Line[] => (WAITS_IN[state] ? [[at_ms, WAITS_IN[state]]] : [])),
  ];
  return [
    [arrived_ms, 'arrives'] as Line,
    // Rounded, so that a wait which begins as an attempt ends stays after it.
    ...lines.sort(([a], [b]) => Math.round(a) - Math.round(b)),
    [ending.at_ms, `${ending.state} after ${ms(ending.at_ms - arrived_ms)}`, ending.detail] as Line,
  ].map(([at, what, why = '']) => [ms(at), what, why]);
}

/** The harness cancels what is open at the horizon, which is no part of the job's history. */
function unlessStopped(attempt: AttemptFields, { state, at_ms }: Move): AttemptFields {
  const wasStopped = state === 'pending' && attempt.cause === 'cancelled' && attempt.ended_ms === at_ms;
  return wasStopped ? { ...attempt, outcome: undefined, cause: undefined, ended_ms: undefined } : attempt;
}

/** Whether it was cancelled because the other copy of a hedged call gave text. */
function lostRace({ attempt, cause, ended_ms = 0 }: AttemptFields, all: AttemptFields[]): boolean {
  const wonThen = (other: AttemptFields): boolean =>
    other.attempt !== attempt &&
    other.first_text_ms !== undefined &&
    other.first_text_ms <= ended_ms &&
    ended_ms <= (other.ended_ms ?? ended_ms);
  return cause === 'cancelled' && all.some(wonThen);
}

function endingOf(row: AttemptFields, all: AttemptFields[]): (string | false | undefined)[] {
  const { outcome, cause, status } = row;
  if (outcome === 'retried-inside') return ['retried inside the wrapped client'];
  if (outcome === 'continued-inside') return ['followed by a further turn inside the wrapped client'];
  if (lostRace(row, all)) return ['cancelled when the other copy gave text'];
  return [outcome, cause !== String(status) && cause];
}

function queueingOf(row: AttemptFields): string | undefined {
  const span = queueSpan(row);
  if (!span) return undefined;
  const { ended_ms: ended = span.to, generation_start_ms: started } = row;
  const waited = `waited ${ms(Math.max(0, Math.min(span.to, ended) - span.from))} in the provider's queue`;
  if (started === undefined || started <= ended) return waited;
  return `${waited} (which served it at ${ms(started)}, after its client had left)`;
}

function lineOf(row: AttemptFields, all: AttemptFields[]): Line {
  const { attempt, step, provider, reason = '', status, chunks, replayed, sent_ms, ended_ms } = row;
  const took = ended_ms === undefined ? 'still open' : `took ${ms(ended_ms - sent_ms)}`;
  const details = [
    REASONS[reason],
    queueingOf(row),
    ...endingOf(row, all),
    chunks && counted(chunks, 'chunk'),
    replayed && 'an earlier generation, by its idempotency key',
    took,
  ];
  const what = `attempt ${attempt}${step ? ` (${step})` : ''}${provider ? ` to ${provider}` : ''}: ${status ?? 'no response'}`;
  return [sent_ms, what, details.filter(Boolean).join(', ')];
}

/** They come in the order of the policies, and the last ends as the attempt is sent. */
function waitsBefore(attempt: AttemptFields, arm: Arm): Line[] {
  const waits = [
    { length: attempt.wait_ms, why: whyItSlept(attempt, arm) },
    { length: attempt.cooldown_wait_ms, why: 'every provider of the route was cooling down' },
    { length: attempt.gate_wait_ms, why: 'the gate was full' },
    { length: attempt.limiter_wait_ms, why: 'the limiter had no room' },
  ].flatMap(({ length, why }) => (length === undefined ? [] : { length, why }));
  let at = waits.reduce((start, { length }) => start - length, attempt.sent_ms);
  return waits.map(({ length, why }) => {
    at += length;
    return [Math.max(0, at - length), `waits ${ms(length)}`, why];
  });
}

/** The retry that made an attempt wait. With one around the route and one inside it, the row cannot tell which. */
function retryBefore({ class: name = '', provider = '' }: AttemptFields, arm: Arm): Arm['retry'] {
  const outer = arm.classes?.[name]?.retry ?? arm.retry;
  const inner = arm.route?.policies?.[provider]?.retry;
  return outer && inner ? undefined : (outer ?? inner);
}

function whyItSlept(attempt: AttemptFields, arm: Arm): string {
  const { layer = 1, backoff_ms = 0, retry_after_ms } = attempt;
  const layers = [retryBefore(attempt, arm) ?? []].flat();
  const { backoff: kind, retryAfter: rule } = layers[layer - 1] ?? {};
  const backoff = `the backoff of ${ms(backoff_ms)}${kind ? ` (${kind})` : ''}`;
  const by = layers.length > 1 ? `layer ${layer}: ` : '';
  if (retry_after_ms === undefined) return by + backoff;
  const header = `Retry-After of ${ms(retry_after_ms)}`;
  if (!rule) return `${by}${backoff}, with ${header}`;
  if (rule === 'ignore') return `${by}${backoff}, ignoring ${header}`;
  if (rule === 'replace') return `${by}${header}, in place of ${backoff}`;
  if (rule === 'add') return `${by}${header} plus ${backoff}`;
  return by + (retry_after_ms >= backoff_ms ? `${header}, above ${backoff}` : `${backoff}, above ${header}`);
}

function ms(value: number): string {
  return `${Math.round(value).toLocaleString('en')} ms`;
}
