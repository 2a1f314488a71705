// From plans to a result folder: every virtual run, then the real ones, with tables written as soon as
// an experiment has them.

import { mkdir, rm } from 'node:fs/promises';
import { evaluate } from '../../engine/evaluate.ts';
import { type RunId, runsOf } from '../../engine/executor.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { ExperimentRecord, Warning } from '../../lib/results/manifest.ts';
import type { ClaimRow, ClockName } from '../../lib/results/tables.ts';
import { Journal } from '../folder/journal.ts';
import { writeManifest } from '../folder/manifest.ts';
import { type ClockChoice, manifestOf } from '../folder/new-manifest.ts';
import { type Earlier, type Folder, openFolder } from '../folder/open.ts';
import { publishTables } from '../folder/publish.ts';
import { writeClaims } from '../folder/tables.ts';
import { measureOverhead } from './overhead.ts';
import { Pool } from './pool.ts';
import { chooseRealRuns, lagWarnings, makeRealRuns, type RealChoice } from './real-runs.ts';
import { timetable } from './timetable.ts';
import { makeVirtualRuns } from './virtual-runs.ts';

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
  warned(experiment: string, warning: Warning): void;
}

export async function runSuite(dir: string, plans: Plan[], options: SuiteOptions): Promise<void> {
  refuseClashes(plans, options);
  const folder = await openFolder(dir, manifestOf(dir, plans, options), options.earlier ?? 'refuse');
  try {
    if (!folder.manifest.finished) {
      await mkdir(folder.runsDir, { recursive: true });
      await new Suite(folder, plans, options).run();
    }
    await rm(folder.runsDir, { recursive: true, force: true });
  } finally {
    await folder.release();
  }
}

export function refuseClashes(plans: Plan[], { clock }: ClockChoice): void {
  const seen = new Set<string>();
  for (const { name, scenario } of plans) {
    // Some file systems ignore letter case.
    if (seen.has(name.toLowerCase())) {
      throw new InputError(`Two experiments are named "${name}", and would share a folder. Rename one.`);
    }
    seen.add(name.toLowerCase());
    if (clock === 'real' && scenario.virtualOnly) {
      throw new InputError(`${name} runs on the virtual clock only: ${scenario.virtualOnly}.`);
    }
  }
}

class Suite {
  private readonly journal: Journal;
  private readonly pool: Pool;
  private readonly failure = new AbortController();
  private readonly signal: AbortSignal;
  private readonly claims = new Map<Plan, ClaimRow[]>();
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

  async run(): Promise<void> {
    const { dir, manifest } = this.folder;
    try {
      for (const { name, warnings } of manifest.experiments) {
        for (const each of warnings) if (each.kind === 'overload') this.options.progress?.warned(name, each);
      }
      await this.virtualPhase();
      await this.pool.close();
      await this.realPhase();
      manifest.finished = true;
      await writeManifest(dir, manifest);
    } finally {
      await this.pool.close();
      this.journal.close();
    }
  }

  private async virtualPhase(): Promise<void> {
    const { plans, journal, pool, options } = this;
    const missing = plans.flatMap((plan) => this.virtualGroups(plan).flat()).filter((id) => !journal.get(id));
    if (options.clock !== 'real') options.progress?.began('virtual', missing.length);
    const waiting = [...plans];
    const lane = async (): Promise<void> => {
      for (let plan = waiting.shift(); plan; plan = waiting.shift()) {
        this.signal.throwIfAborted();
        await makeVirtualRuns(this.virtualGroups(plan), pool, journal, () => options.progress?.ran());
        const choice = await chooseRealRuns(plan, options, pool, journal);
        this.real.set(plan, choice);
        if (options.clock !== 'real') await this.publish(plan, 'virtual');
      }
    };
    // With two experiments under way, the workers need not wait for one's last run and its tables.
    await this.together([lane(), lane()]);
  }

  private async realPhase(): Promise<void> {
    const { journal, options, signal } = this;
    const choices = [...this.real].filter(([, { groups }]) => groups.length > 0);
    if (choices.length === 0) return;
    const expected = new Map(choices.flatMap(([, choice]) => [...choice.expected]));
    const missing = choices.flatMap(([, { groups }]) => groups.flat()).filter((id) => !journal.get(id));
    const { starts, lengthMs } = timetable(missing, ({ cell }) => expected.get(cell));
    const isKnown = missing.every(({ cell }) => expected.has(cell));
    options.progress?.began('real', missing.length, isKnown ? lengthMs : undefined);
    this.folder.manifest.overhead ??= await measureOverhead();

    const runs = makeRealRuns(starts, journal, signal, () => options.progress?.ran());
    const publishing = choices.map(async ([plan, { groups }]) => {
      await Promise.all(groups.flat().map((id) => runs.get(id)));
      await this.publish(plan, 'real');
    });
    await this.together([...runs.values(), ...publishing]);
  }

  private virtualGroups({ cells, scenario }: Plan): RunId[][] {
    return this.options.clock === 'real' ? [] : cells.map((cell) => runsOf(cell, 'virtual', scenario.runs));
  }

  /** The first failure stops the rest, and is thrown once they have stopped. */
  private async together(tasks: Promise<unknown>[]): Promise<void> {
    await Promise.all(tasks.map((task) => task.catch((error) => this.failure.abort(error))));
    this.signal.throwIfAborted();
  }

  /** Writes what the experiment has after its runs on one clock. */
  private async publish(plan: Plan, after: ClockName): Promise<void> {
    const { dir, manifest } = this.folder;
    const record = manifest.experiments[this.plans.indexOf(plan)] as ExperimentRecord;
    const { groups: due, leftOut } = this.real.get(plan) as RealChoice;
    const isFinished = due.flat().every((id) => this.journal.get(id));
    // On a resume, tables that already hold the real runs must not lose them.
    const realGroups = isFinished ? due : [];
    const groups = [...this.virtualGroups(plan), ...realGroups];
    const evaluation = await evaluate(plan, (ids) => this.journal.results(ids), groups.flat());
    await publishTables(dir, plan, evaluation, this.journal, groups);
    this.claims.set(plan, evaluation.claims);
    record.status = isFinished ? 'finished' : 'partial';
    record.warnings = [...evaluation.warnings, ...leftOut, ...lagWarnings(plan, realGroups, this.journal)];
    // An overload was known, and said, before anything ran.
    const found = record.warnings.filter(({ kind }) => kind !== 'overload');

    this.saving = this.saving.then(async () => {
      await writeClaims(
        dir,
        this.plans.flatMap((each) => this.claims.get(each) ?? []),
      );
      await writeManifest(dir, manifest);
    });
    await this.saving;
    this.options.progress?.published(plan.name);
    const isLastTime = after === 'real' || due.length === 0;
    if (isLastTime) for (const warning of found) this.options.progress?.warned(plan.name, warning);
  }
}
