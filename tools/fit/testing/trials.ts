// One trial of each target for `fit`, on a generated log. The tests make a few, and the benchmark many.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readLog } from '../../../runner/logs/log.ts';
import { fitParts, type LogPart } from '../parts.ts';
import { fitModel } from '../stages.ts';
import {
  happen,
  type Incident,
  outage,
  type Row,
  steadyNoise,
  storm,
  type TrueLimit,
  toCsv,
} from './incidents.ts';

export async function logOf(
  folder: string,
  rows: Row[],
  style: Parameters<typeof toCsv>[1] & { refused?: 'retried' | 'dropped' } = {},
): ReturnType<typeof readLog> {
  const file = join(folder, 'log.csv');
  await writeFile(file, toCsv(rows, style));
  return readLog(file, { refused: style.refused }, String);
}

export async function fitted(folder: string, incident: Incident): Promise<LogPart> {
  return (await fitParts(await logOf(folder, happen(incident)), { seed: 1 })).parts[0] as LogPart;
}

/** Whether one limit is found, of the right kind and window, and within 5% of the right size. */
export async function findsLimit(
  folder: string,
  kind: Omit<TrueLimit, 'size'>,
  seed: number,
): Promise<boolean> {
  const incident = storm(kind, seed);
  const [found, another] = fitModel((await logOf(folder, happen(incident))).requests).limits;
  return (
    !another &&
    found?.key === { requests: 'rpm', tokens: 'tpm', concurrency: 'concurrency' }[kind.counts] &&
    (found.key === 'concurrency' || (found.window === kind.window && found.perMs === 60_000)) &&
    Math.abs(found.size / incident.limits[0].size - 1) <= 0.05
  );
}

/** Whether one spell is found, with each edge within two arrivals of the outage's. */
export async function findsOutage(folder: string, seed: number): Promise<boolean> {
  const incident = outage(seed);
  const rows = happen(incident);
  const [found, another] = fitModel((await logOf(folder, rows)).requests).spells;
  const isClose = (ms: number, second: number): boolean =>
    rows.filter(({ timeMs }) => timeMs < ms !== timeMs < second * 1000).length <= 2;
  return (
    !!found && !another && isClose(found.fromMs, incident.from) && isClose(found.untilMs, incident.until)
  );
}

export async function invents(folder: string, seed: number): Promise<boolean> {
  const { limits, spells } = fitModel((await logOf(folder, happen(steadyNoise(seed)))).requests);
  return limits.length + spells.length > 0;
}

/** How far the replay's share of failed jobs is from the generator's own count. */
export async function replayGap(folder: string, incident: Incident): Promise<number> {
  const rows = happen(incident);
  const served = rows.filter(({ status }) => status === 200).length;
  const jobs = rows.filter(({ attempt }) => attempt === 1).length;
  const { replay } = await fitted(folder, incident);
  const failed = replay?.comparisons.find(({ metric }) => metric === 'jobs_failed');
  return Math.abs((failed?.simulated ?? Number.NaN) - (1 - served / jobs));
}
