// One job's story as rows of a time, what happened and why.

import { fill, type PhraseValues } from '../results/phrase.ts';
import { queueSpan } from '../results/queue-span.ts';
import type { TurnedAway } from '../run/attempt-log.ts';
import type { Arm } from '../scenario/schema.ts';
import type { JobHistory, Move, ToldAttempt } from './history.ts';
import { STORY_ENGLISH, type StoryPhrases } from './phrases.ts';

interface Line {
  at: number;
  /** Orders the lines of one instant. An attempt has its number, and what comes between two has a fraction. */
  rank: number;
  what: string;
  why?: string;
}

export function historyRows(
  history: JobHistory,
  arm: Arm,
  phrases: StoryPhrases = STORY_ENGLISH,
): string[][] {
  return new Story(history, arm, phrases).rows();
}

class Story {
  private readonly ending: Move;

  constructor(
    private readonly history: JobHistory,
    private readonly arm: Arm,
    private readonly phrases: StoryPhrases,
  ) {
    this.ending = history.moves.at(-1) as Move;
  }

  rows(): string[][] {
    const { arrived_ms, attempts, moves, turned_away = [] } = this.history;
    const { state, at_ms } = this.ending;
    const lines = [
      ...attempts.flatMap((attempt) => [
        ...this.waitsBefore(attempt),
        this.attempt(unlessStopped(attempt, this.ending)),
      ]),
      ...turned_away.map((event) => this.turnedAway(event)),
      ...moves.flatMap((move, index) => this.stay(move, moves[index + 1])),
    ];
    // Rounded, so that a wait which begins as an attempt ends stays after it.
    lines.sort((a, b) => Math.round(a.at) - Math.round(b.at) || a.rank - b.rank);
    return [
      [ms(arrived_ms), this.say('arrives'), ''],
      ...lines.map(({ at, what, why = '' }) => [ms(at), what, why]),
      [ms(at_ms), this.say(`end.${state}`, { time: ms(at_ms - arrived_ms) }), this.whyItEnded()],
    ];
  }

  /** Every timeout but the deadline is an attempt's, and not the job's. */
  private whyItEnded(): string {
    const { arrived_ms, attempts } = this.history;
    const { at_ms, detail = '' } = this.ending;
    const timedOut = detail.startsWith('timeout:') && detail !== 'timeout:deadline';
    const isInstant = at_ms === arrived_ms && attempts.length > 0 && attempts.every(({ status }) => status);
    return [timedOut ? this.say('last-timed-out') : this.cause(detail), isInstant && this.say('instant')]
      .filter(Boolean)
      .join(this.say('comma'));
  }

  /** Empty where the catalogue has no such phrase. */
  private say(phrase: string, values: PhraseValues = {}): string {
    return fill(this.phrases[phrase] ?? '', values);
  }

  private cause(name = ''): string {
    return this.say(`cause.${name.replace(/\d+/g, '#')}`, { name }) || name;
  }

  /** A stay with the worker, outside any call. */
  private stay({ state, at_ms, after_attempts = 0 }: Move, next: Move | undefined): Line[] {
    const what = this.say(`place.${state}`);
    if (!what || !next) return [];
    const why =
      next.at_ms === at_ms ? this.say('no-wait') : this.say('for', { time: ms(next.at_ms - at_ms) });
    return [{ at: at_ms, rank: after_attempts + 0.5, what, why }];
  }

  private turnedAway({ by, provider, at_ms, after_attempts }: TurnedAway): Line {
    const what = provider ? this.say('turned-away.to', { provider }) : this.say('turned-away');
    return { at: at_ms, rank: after_attempts + 0.25, what, why: this.say(`turned-away.${by}`) };
  }

  private attempt(row: ToldAttempt): Line {
    const { attempt, step, provider, reason, chunks, replayed, sent_ms, ended_ms } = row;
    const details = [
      this.say(`reason.${reason}`),
      this.queueing(row),
      ...this.outcome(row),
      chunks && this.say('chunks', { count: chunks }),
      replayed && this.say('replayed'),
      ended_ms === undefined ? this.say('open') : this.say('took', { time: ms(ended_ms - sent_ms) }),
    ];
    const named = this.say('attempt', { attempt }) + (step ? ` (${step})` : '');
    const sent = provider ? this.say('attempt.to', { attempt: named, provider }) : named;
    return {
      at: sent_ms,
      rank: attempt,
      what: `${sent}: ${this.response(row)}`,
      why: details.filter(Boolean).join(this.say('comma')),
    };
  }

  /** A stream can fail after its 200, which alone would read as a success. */
  private response({ status, cause }: ToldAttempt): string {
    if (status === undefined) return this.say('no-response');
    if (status !== 200 || !cause) return String(status);
    const how = cause.startsWith('timeout:') ? 'timeout' : cause === 'cancelled' ? 'cancelled' : 'broken';
    return this.say(`then.${how}`, { status });
  }

  private outcome(row: ToldAttempt): string[] {
    const { outcome, cause, status, refused_for } = row;
    if (lostRace(row, this.history.attempts)) return [this.say('lost-race')];
    const isRefusal = refused_for && outcome === 'failed';
    return [
      this.say(isRefusal ? `refused.${refused_for}` : `outcome.${outcome}`),
      cause === String(status) ? '' : this.cause(cause),
    ];
  }

  private queueing(row: ToldAttempt): string | undefined {
    const span = queueSpan(row);
    if (!span) return undefined;
    const { ended_ms: ended = span.to, generation_start_ms: started } = row;
    const waited = this.say('queued', { time: ms(Math.max(0, Math.min(span.to, ended) - span.from)) });
    if (started === undefined || started <= ended) return waited;
    return this.say('served-late', { waited, time: ms(started) });
  }

  /** They come in the order of the policies, and the last ends as the attempt is sent. */
  private waitsBefore(attempt: ToldAttempt): Line[] {
    const waits = [
      { length: attempt.wait_ms, why: this.whyItSlept(attempt) },
      { length: attempt.cooldown_wait_ms, why: this.say('wait.cooldown') },
      { length: attempt.gate_wait_ms, why: this.say('wait.gate') },
      { length: attempt.limiter_wait_ms, why: this.say('wait.limiter') },
    ].flatMap(({ length, why }) => (length === undefined ? [] : { length, why }));
    let at = waits.reduce((start, { length }) => start - length, attempt.sent_ms);
    return waits.map(({ length, why }) => {
      at += length;
      const what = this.say('waits', { time: ms(length) });
      return { at: Math.max(0, at - length), rank: attempt.attempt - 0.25, what, why };
    });
  }

  private whyItSlept(attempt: ToldAttempt): string {
    const { layer = 1, backoff_ms = 0, retry_after_ms } = attempt;
    const layers = [retryBefore(attempt, this.arm) ?? []].flat();
    const { backoff: kind, retryAfter: rule = 'with' } = layers[layer - 1] ?? {};
    const backoff = this.say('backoff', { time: ms(backoff_ms) }) + (kind ? ` (${kind})` : '');
    let why = backoff;
    if (retry_after_ms !== undefined) {
      const larger = retry_after_ms >= backoff_ms ? 'header-above' : 'backoff-above';
      const header = this.say('header', { time: ms(retry_after_ms) });
      why = this.say(`sleep.${rule === 'floor' ? larger : rule}`, { backoff, header });
    }
    return layers.length > 1 ? this.say('layer', { layer, why }) : why;
  }
}

/** The harness cancels what is open at the horizon, which is no part of the job's history. */
function unlessStopped(attempt: ToldAttempt, { state, at_ms }: Move): ToldAttempt {
  const wasStopped = state === 'pending' && attempt.cause === 'cancelled' && attempt.ended_ms === at_ms;
  return wasStopped ? { ...attempt, outcome: undefined, cause: undefined, ended_ms: undefined } : attempt;
}

/** Whether it was cancelled because the other copy of a hedged call gave text. */
function lostRace({ attempt, cause, ended_ms = 0 }: ToldAttempt, all: ToldAttempt[]): boolean {
  const wonThen = (other: ToldAttempt): boolean =>
    other.attempt !== attempt &&
    other.first_text_ms !== undefined &&
    other.first_text_ms <= ended_ms &&
    ended_ms <= (other.ended_ms ?? ended_ms);
  return cause === 'cancelled' && all.some(wonThen);
}

/** The retry that made an attempt wait. With one around the route and one inside it, the row cannot tell which. */
function retryBefore({ class: name = '', provider = '' }: ToldAttempt, arm: Arm): Arm['retry'] {
  const outer = arm.classes?.[name]?.retry ?? arm.retry;
  const inner = arm.route?.policies?.[provider]?.retry;
  return outer && inner ? undefined : (outer ?? inner);
}

function ms(value: number): string {
  return `${Math.round(value).toLocaleString('en')} ms`;
}
