// Predicts a scenario, sends it to an endpoint one arm after another, and keeps both in one result folder.

import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Evaluation, evaluate } from '../../engine/evaluate.ts';
import { type RunId, runsOf, virtualRunsOf } from '../../engine/executor.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { runRecorded } from '../../runner/folder/detail.ts';
import { Journal } from '../../runner/folder/journal.ts';
import { writeManifest } from '../../runner/folder/manifest.ts';
import { manifestOf, USUAL_CLOCKS } from '../../runner/folder/new-manifest.ts';
import { openFolder } from '../../runner/folder/open.ts';
import { publishTables } from '../../runner/folder/publish.ts';
import { writeClaims } from '../../runner/folder/tables.ts';
import { Pool } from '../../runner/suite/pool.ts';
import { lagWarnings } from '../../runner/suite/real-runs.ts';
import { forEachCell, savingExecutor } from '../../runner/suite/saving-executor.ts';
import { makeVirtualRun, recordVirtualRun } from '../../runner/suite/virtual-runs.ts';
import { CapReached, LiveRun } from './live-run.ts';
import { RAMPED_PATH } from './plan.ts';
import { REQUESTS_FILE, type SentRequest, startRequestLog } from './request-log.ts';
import type { Sender } from './sender.ts';

const LIVE_PREMISE = {
  text: {
    en: 'The measured runs went to a live endpoint, with generated prompts and a token limit of each job’s size.',
    ar: 'أُرسلت التشغيلات المقيسة إلى خادم حقيقي، بموجِّهات مولَّدة وبحدّ tokens يساوي حجم كل مهمة.',
  },
};

export interface MeasureOptions {
  /** Of each arm, at the endpoint. */
  runs: number;
  /** Between two runs. */
  pauseMs: number;
  signal: AbortSignal;
  onRun?(id: RunId): void;
}

export interface LiveResults {
  record: ExperimentRecord;
  evaluation: Evaluation;
  requests: SentRequest[];
  /** What ended it early, with the run that it cut short. That run's requests are in the log alone. */
  stopped?: { reason: unknown; cell: Cell; requests: SentRequest[] };
}

/** What was measured cost money, so no flag replaces it. */
export async function refuseUsedFolder(dir: string): Promise<void> {
  const names = await readdir(dir).catch(() => []);
  if (names.length > 0) throw new InputError(`${dir} already has files in it. Name another folder.`);
}

export async function measure(
  dir: string,
  plan: Plan,
  sender: Sender,
  options: MeasureOptions,
): Promise<LiveResults> {
  const clocks = { ...USUAL_CLOCKS, clock: 'both', realRuns: options.runs } as const;
  const live = { ...plan, restsOn: [...plan.restsOn, LIVE_PREMISE] };
  const { manifest, runsDir, release } = await openFolder(dir, manifestOf(dir, [live], clocks), 'refuse');
  const journal = new Journal(runsDir);
  try {
    await predict(plan, journal);
    const { made, ...sent } = await sendRuns(dir, plan, sender, journal, options);
    const ids = [...virtualRunsOf(plan), ...made];
    const evaluation = await evaluate(plan, async (runs) => runs.map((id) => journal.saved(id)), ids);
    await publishTables(dir, plan, evaluation, journal, ids);
    await writeClaims(dir, evaluation.claims);
    const record = manifest.experiments[0] as ExperimentRecord;
    record.warnings = [...evaluation.warnings, ...lagWarnings(plan, made, journal)];
    record.status = 'finished';
    await writeManifest(dir, { ...manifest, finished: true });
    return { record, evaluation, ...sent };
  } finally {
    journal.close();
    await rm(runsDir, { recursive: true, force: true });
    await release();
  }
}

async function predict(plan: Plan, journal: Journal): Promise<void> {
  const pool = new Pool();
  try {
    const ids = virtualRunsOf(plan);
    await savingExecutor(journal, (id) => makeVirtualRun(id, false, pool, journal))(ids);
    await forEachCell(ids, (ofCell) => recordVirtualRun(ofCell, pool, journal));
  } finally {
    await pool.close();
  }
}

async function sendRuns(
  dir: string,
  { cells }: Plan,
  sender: Sender,
  journal: Journal,
  { runs, pauseMs, signal, onRun }: MeasureOptions,
): Promise<Pick<LiveResults, 'requests' | 'stopped'> & { made: RunId[] }> {
  const log = startRequestLog(join(dir, REQUESTS_FILE));
  const requests: SentRequest[] = [];
  const made: RunId[] = [];
  for (const id of cells.flatMap((cell) => runsOf(cell, 'real', runs))) {
    const { cell } = id;
    const earlier = requests.length;
    const concurrency = cell.point[RAMPED_PATH] === undefined ? undefined : Number(cell.point[RAMPED_PATH]);
    const run = new LiveRun(cell, sender, (sent) => {
      const request = { ...sent, arm: cell.armName, concurrency };
      requests.push(request);
      log(request);
    });
    try {
      if (made.length === 0) await sender.sendTrials(cell, signal);
      else await setTimeout(pauseMs, undefined, { signal });
      if (sender.allowance.reached) throw new CapReached();
      onRun?.(id);
      const result = await runRecorded(id, journal.detailStem(id), signal, (options) =>
        run.play(id.run, options),
      );
      journal.add(id, { ...result, recorded: true });
      made.push(id);
    } catch (error) {
      const reason = signal.aborted ? signal.reason : error;
      return { made, requests, stopped: { reason, cell, requests: requests.slice(earlier) } };
    }
  }
  return { made, requests };
}
