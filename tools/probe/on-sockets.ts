// The cases for a command: each has a process and a mock of its own, and they overlap, since most only wait.

import { once } from 'node:events';
import { RealClock } from '../../lib/time/real-clock.ts';
import { listen } from '../../mock-provider/http/listen.ts';
import { Child, tailOf } from '../../runner/clients/command/child.ts';
import { commandEnvironment } from '../../runner/clients/command/environment.ts';
import type { CallEnd, Case, CaseRecord } from './case.ts';
import { RecordingProvider } from './recording-provider.ts';

export const REAL_DEADLINE_MS = 30_000;
/** The next command starts once this one has sent a request, or after this long, so that starts do not pile up. */
const START_PATIENCE_MS = 500;
const QUIET_MS = 2000;

export async function stageOnSockets(
  cases: Case[],
  words: string[],
  deadlineMs: number,
  signal: AbortSignal,
): Promise<CaseRecord[]> {
  const failure = new AbortController();
  const stopped = Promise.race([once(signal, 'abort'), once(failure.signal, 'abort')]);
  const runs: Promise<CaseRecord | undefined>[] = [];
  for (const staged of cases) {
    if (signal.aborted || failure.signal.aborted) break;
    await new Promise<void>((started) => {
      const run = stage(staged, words, deadlineMs, stopped, started).catch(
        (error) => void failure.abort(error),
      );
      runs.push(run.finally(started));
    });
  }
  const evidence = await Promise.all(runs);
  signal.throwIfAborted();
  failure.signal.throwIfAborted();
  return evidence as CaseRecord[];
}

async function stage(
  staged: Case,
  words: string[],
  deadlineMs: number,
  stopped: Promise<unknown>,
  started: () => void,
): Promise<CaseRecord> {
  const clock = new RealClock();
  const recorder = new RecordingProvider(staged, clock, deadlineMs);
  if (!staged.needsQuiet) recorder.hooks.onRequest = started;
  clock.after(staged.needsQuiet ? QUIET_MS : START_PATIENCE_MS, started);
  try {
    const server = await listen(recorder);
    const env = {
      ...commandEnvironment(process.env, server.url),
      ...(staged.timeZone && { TZ: staged.timeZone }),
    };
    const stop = Promise.race([recorder.overdue, stopped]);
    return recorder.evidence(await resultOf(new Child(words, { env }), stop, recorder).finally(server.close));
  } finally {
    clock.close();
  }
}

/** Lets the command run until it exits or `stop` settles. */
async function resultOf(child: Child, stop: Promise<unknown>, recorder: RecordingProvider): Promise<CallEnd> {
  child.stdin.end();
  const stdout = tailOf(child.stdout);
  const status = await Promise.race([child.ended, stop.then(() => undefined)]);
  const unended = recorder.unended();
  const { at } = unended;
  child.kill();
  await child.ended;
  if (status === undefined) return unended;
  if (status === 0) return { ended: 'answer', text: stdout(), at };
  return { ended: 'error', message: [`exit ${status}`, child.lastWords()].filter(Boolean).join(', '), at };
}
