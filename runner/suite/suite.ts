// From plans to a result folder: every virtual run, then the real ones, with tables written after each.

import { rm } from 'node:fs/promises';
import { type Evaluation, evaluate } from '../../engine/evaluate.ts';
import { type Executor, type RunId, virtualRunsOf } from '../../engine/executor.ts';
import type { ExperimentResult } from '../../engine/judge/finding.ts';
import { textIn } from '../../engine/results/local-text.ts';
import type { ExperimentRecord, Manifest } from '../../engine/results/manifest.ts';
import type { ClockName } from '../../engine/results/tables.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { Journal } from '../folder/journal.ts';
import { writeManifest } from '../folder/manifest.ts';
import { type ClockChoice, manifestOf } from '../folder/new-manifest.ts';
import { type Earlier, type Folder, openFolder } from '../folder/open.ts';
import { publishTables } from '../folder/publish.ts';
import { readResults } from '../folder/read.ts';
import { writeClaims } from '../folder/tables.ts';
import { refuseWrongClock } from '../stages/choose.ts';
import { measureOverhead } from './overhead.ts';
import { Pool } from './pool.ts';
import { chooseRealRuns, lagWarnings, makeRealRuns, type RealChoice } from './real-runs.ts';
import { forEachCell, savingExecutor } from './saving-executor.ts';
import { timetable } from './timetable.ts';
import { makeVirtualRun, recordVirtualRun } from './virtual-runs.ts';

export interface SuiteOptions extends ClockChoice {
  earlier?: Earlier;
  workers?: number;
  signal?: AbortSignal;
  progress?: Progress;
}

export interface Progress {
  /** Real runs come with how long they should take. */
  began(clock: ClockName, runs: number, expectedMs?: number): void;
  ran(): void;
  published(experiment: string): void;
}

/** What the folder holds once every run has been made. */
export interface SuiteResult {
  /** In the order of the plans. */
  results: ExperimentResult[];
  overhead: Manifest['overhead'];
}

export async function runSuite(dir: string, plans: Plan[], options: SuiteOptions): Promise<SuiteResult> {
  refuseClashes(plans, options);
  const folder = await openFolder(dir, manifestOf(dir, plans, options), options.earlier ?? 'refuse');
  try {
    // A finished folder has no journal any more, so resuming it can only read its tables.
    const results = folder.manifest.finished
      ? await readResults(dir, plans)
      : await new Suite(folder, plans, options).run();
    await rm(folder.runsDir, { recursive: true, force: true });
    return { results, overhead: folder.manifest.overhead };
  } finally {
    await folder.release();
  }
}

export function refuseClashes(plans: Plan[], { clock }: ClockChoice): void {
  const seen = new Set<string>();
  for (const { name, scenario, cells } of plans) {
    // Some file systems ignore letter case.
    if (seen.has(name.toLowerCase())) {
      throw new InputError(`Two experiments are named "${name}", and would share a folder. Rename one.`);
    }
    seen.add(name.toLowerCase());
    if (clock === 'real' && scenario.virtualOnly) {
      throw new InputError(`${name} runs on the virtual clock only: ${textIn('en', scenario.virtualOnly)}.`);
    }
    refuseWrongClock(cells, clock);
  }
}

class Suite {
  private readonly journal: Journal;
  private readonly pool: Pool;
  private readonly failure = new AbortController();
  private readonly signal: AbortSignal;
  private readonly results = new Map<Plan, ExperimentResult>();
  private readonly real = new Map<Plan, RealChoice>();
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly folder: Folder,
    private readonly plans: Plan[],
    private readonly options: SuiteOptions,
  ) {
    this.journal = new Journal(folder.runsDir);
    this.pool = new Pool(options.workers);
    this.signal = AbortSignal.any([this.failure.signal, ...(options.signal ? [options.signal] : [])]);
    this.signal.addEventListener('abort', () => this.pool.close());
  }

  async run(): Promise<ExperimentResult[]> {
    const { dir, manifest } = this.folder;
    try {
      await this.virtualPhase();
      await this.pool.close();
      await this.realPhase();
      manifest.finished = true;
      await writeManifest(dir, manifest);
      return this.plans.map((plan) => this.results.get(plan) as ExperimentResult);
    } finally {
      await this.pool.close();
      this.journal.close();
    }
  }

  private async virtualPhase(): Promise<void> {
    const { plans, journal, options } = this;
    const missing = plans.flatMap((plan) => this.virtualRuns(plan)).filter((id) => !journal.get(id));
    if (options.clock !== 'real') options.progress?.began('virtual', missing.length);
    const waiting = plans.values();
    const lane = async (): Promise<void> => {
      for (const plan of waiting) {
        this.signal.throwIfAborted();
        if (options.clock === 'real') await this.chooseRealRuns(plan);
        else await this.simulate(plan);
      }
    };
    // With two experiments under way, the workers need not wait for one's last run and its tables.
    await this.together([lane(), lane()]);
  }

  private async simulate(plan: Plan): Promise<void> {
    const { journal, pool, options } = this;
    // A lone run is the one that is drawn, so it is recorded the first time.
    const isLone = plan.scenario.runs === 1;
    const execute = savingExecutor(journal, async (id) => {
      const made = await makeVirtualRun(id, isLone, pool, journal);
      options.progress?.ran();
      return made;
    });
    const ids = this.virtualRuns(plan);
    const evaluation = await evaluate(plan, execute, ids);
    await forEachCell(ids, (ofCell) => recordVirtualRun(ofCell, pool, journal));
    const { due } = await this.chooseRealRuns(plan);
    // On a resume, tables that already hold the real runs must not lose them.
    if (due.length > 0 && due.every((id) => journal.get(id))) await this.measure(plan);
    else await this.publish(plan, evaluation, ids);
  }

  private async chooseRealRuns(plan: Plan): Promise<RealChoice> {
    const choice = await chooseRealRuns(plan, this.options, this.pool, this.journal);
    this.real.set(plan, choice);
    return choice;
  }

  private async realPhase(): Promise<void> {
    const { journal, options, signal } = this;
    const choices = [...this.real].filter(([, { due }]) => due.length > 0);
    if (choices.length === 0) return;
    const expected = new Map(choices.flatMap(([, choice]) => [...choice.expected]));
    const missing = choices.flatMap(([, { due }]) => due).filter((id) => !journal.get(id));
    const { starts, lengthMs } = timetable(missing, ({ cell }) => expected.get(cell));
    const isKnown = missing.every(({ cell }) => expected.has(cell));
    options.progress?.began('real', missing.length, isKnown ? lengthMs : undefined);
    this.folder.manifest.overhead ??= await measureOverhead();

    // One timetable serves all the experiments, so that the runs of one fill the sleeps of another.
    const underWay = makeRealRuns(starts, journal, signal, () => options.progress?.ran());
    const unfinished = choices.filter(([plan]) => this.results.get(plan)?.record.status !== 'finished');
    await this.together([...underWay.values()]);
    // Only now, since judging an experiment would hold up the event loop of the runs that are still going.
    await this.together(unfinished.map(([plan]) => this.measure(plan)));
  }

  /** Publishes the runs of both clocks. The journal has them all by now. */
  private async measure(plan: Plan): Promise<void> {
    const execute: Executor = async (ids) => ids.map((id) => this.journal.saved(id));
    const ids = [...this.virtualRuns(plan), ...(this.real.get(plan) as RealChoice).due];
    await this.publish(plan, await evaluate(plan, execute, ids), ids);
  }

  private virtualRuns(plan: Plan): RunId[] {
    return this.options.clock === 'real' ? [] : virtualRunsOf(plan);
  }

  /** The first failure stops the rest, and is thrown once they have stopped. */
  private async together(tasks: Promise<unknown>[]): Promise<void> {
    await Promise.all(tasks.map((task) => task.catch((error) => this.failure.abort(error))));
    this.signal.throwIfAborted();
  }

  /** Saves the evaluation of the runs `ids`: the experiment's tables, its claims and its manifest record. */
  private async publish(plan: Plan, evaluation: Evaluation, ids: RunId[]): Promise<void> {
    const { dir, manifest } = this.folder;
    const { progress } = this.options;
    const record = manifest.experiments[this.plans.indexOf(plan)] as ExperimentRecord;
    const { due, leftOut } = this.real.get(plan) as RealChoice;
    const measured = ids.filter(({ clock }) => clock === 'real');
    await publishTables(dir, plan, evaluation, this.journal, ids);
    record.status = measured.length === due.length ? 'finished' : 'partial';
    record.warnings = [...evaluation.warnings, ...leftOut, ...lagWarnings(plan, measured, this.journal)];
    this.results.set(plan, { ...evaluation, record, warnings: record.warnings });

    // All the experiments share these two files, so they write them in turn.
    this.saving = this.saving.then(async () => {
      const claims = this.plans.flatMap((each) => this.results.get(each)?.claims ?? []);
      await writeClaims(dir, claims);
      await writeManifest(dir, manifest);
    });
    await this.saving;
    progress?.published(plan.name);
  }
}
