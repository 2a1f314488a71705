// A worker against a provider that is small enough to follow by hand: every call takes 100 ms.

import { failure } from '../../../lib/client/outcome.ts';
import { VirtualClock } from '../../../lib/time/virtual-clock.ts';
import { envelopeOptions } from '../envelope.ts';
import { Worker } from '../worker.ts';

export const TOO_MANY = { type: 'status', status: 429, message: '' };

export function refusingUntil(time, cause = TOO_MANY) {
  return ({ at }) => (at < time ? cause : undefined);
}

/** Items, counted from 1, arrive at the times in `arrivals`. Runs until the worker is idle. */
export async function shift(written, options = {}) {
  const { arrivals = [0], steps = [{}], deadline, slots = Infinity, refuse, crashes = [] } = options;
  const envelope = written && envelopeOptions.parse(written);
  const clock = new VirtualClock();
  const seen = { calls: [], endings: [], alerts: [], vanished: [] };
  let [busy, accepted] = [0, 0];

  async function perform({ id }, step, _stop, key) {
    const call = { id, step, key, at: clock.now() };
    const cause =
      refuse?.(call) ?? (busy < slots ? undefined : { ...TOO_MANY, retryAfterMs: options.retryAfterMs });
    seen.calls.push({ ...call, served: !cause });
    if (cause) return failure(cause);
    busy++;
    await clock.sleep(100);
    busy--;
    return { kind: 'complete', text: '' };
  }

  const worker = await clock.run(
    new Promise((resolve, failed) => {
      const idle = () => accepted === arrivals.length && started.isIdle && resolve(started);
      const host = {
        envelopeFor: () => envelope,
        connect: () => perform,
        ended: ({ id }, ending) => seen.endings.push({ id, at: clock.now(), ...ending }),
        alerted: () => seen.alerts.push(clock.now()),
        vanished: ({ id }) => seen.vanished.push(id),
        moved() {},
        idle,
        failed,
      };
      const started = new Worker(host, clock);
      for (const [at, downMs] of crashes) started.crashAt(at, downMs);
      for (const at of arrivals) {
        clock.at(at, () => {
          started.accept({ id: ++accepted, className: '', steps, acceptedAt: at, deadline });
          idle();
        });
      }
    }),
  );
  return {
    ...seen,
    served: seen.calls.filter(({ served }) => served),
    open: [...worker.open()].map(({ item, place, location }) => ({ id: item.id, place, location })),
  };
}

export function pluck(rows, key) {
  return rows.map((row) => row[key]);
}
