// Several logs of one provider, as one.

import { basename } from 'node:path';
import { counted } from '../../engine/results/phrase.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Log, LoggedRequest } from '../../runner/logs/log.ts';
import { levelsIn } from './load/users.ts';
import { type Spell, sortOut } from './spells/spell.ts';

/** After this long, a limit has refilled. */
const GAP_MS = 120_000;

/** Each log begins when the one before it is over, so that requests of two logs never overlap. */
export function joinLogs(logs: (Log & { file: string })[]): Log {
  const first = logs[0] as Log;
  if (logs.length === 1) return first;
  const isTimed = ({ requests }: Log): boolean => requests[0]?.timeMs !== undefined;
  const keepsTimes = logs.every(isTimed);
  const untimed = logs.find((log) => !isTimed(log));
  if (untimed && logs.some((log) => isTimed(log) && levelsIn(log.requests).length === 0))
    throw new InputError(
      `${untimed.file} has no timestamps, so its load cannot be set beside that of a log that has them. Fit it alone.`,
    );
  const requests: LoggedRequest[] = [];
  let [fromMs, firstJob] = [0, 0];
  for (const log of logs) {
    let [endMs, jobs] = [0, 0];
    for (const request of log.requests) {
      const { timeMs = 0, latencyMs, failedAfterMs, job } = request;
      requests.push({ ...request, timeMs: keepsTimes ? fromMs + timeMs : undefined, job: firstJob + job });
      endMs = Math.max(endMs, timeMs + (latencyMs ?? failedAfterMs ?? 0));
      jobs = Math.max(jobs, job + 1);
    }
    fromMs += Math.ceil(endMs) + GAP_MS;
    firstJob += jobs;
  }
  const stampMs = Math.max(...logs.map(({ notes }) => notes.stampMs ?? 0));
  return { ...first, requests, notes: { ...first.notes, stampMs } };
}

/** A run replays only the first log, so it is over before a spell that keeps its times in a later one. */
export function warnOfLaterSpells(first: Log & { file: string }, spellsOfEach: Spell[][]): string[] {
  const endMs = first.requests.at(-1)?.timeMs ?? Number.POSITIVE_INFINITY;
  const later = spellsOfEach.flatMap((spells) => sortOut(spells).once).filter(({ fromMs }) => fromMs > endMs);
  if (later.length === 0) return [];
  return [
    `The workload is that of ${basename(first.file)} alone, so a run never meets ${counted(later.length, 'spell')} of the later logs. To test policies against an incident, name its log first.`,
  ];
}
