// The runs of one choice: the watched one first, then the others, a round of every cell at a time.

import { type Evaluation, evaluate } from '../../../engine/evaluate.ts';
import { runsOf } from '../../../engine/executor.ts';
import { historyOf } from '../../../engine/explain/history.ts';
import { historyRows } from '../../../engine/explain/rows.ts';
import { medianByWall } from '../../../engine/results/groups.ts';
import { isAt, isSamePoint, type Point, pointsOf, spellValue } from '../../../engine/results/point.ts';
import { tableHeader, tableLines } from '../../../engine/results/table-text.ts';
import { type RunResult, runOnce } from '../../../engine/run/run.ts';
import type { Cell, Plan } from '../../../engine/scenario/plan.ts';
import { recordFor } from '../../../engine/scenario/record.ts';
import { experimentOf, type Wording } from '../../figures/figures.ts';
import { isolateLatin } from '../../text/direction.ts';
import { PageVoice } from '../../wording/page-voice.ts';
import { STORY_ARABIC } from '../../wording/story-ar.ts';
import type { Results, SimulationMessage, Watched } from '../messages.ts';
import { faultsIn } from './faults.ts';
import { type Recording, record, STAGE } from './recording.ts';
import { replayOf } from './replay.ts';
import { resultsOf } from './results.ts';
import { watchedPoint } from './watched-point.ts';

const MOST_ARMS_ANIMATED = 12;
/** Between two showings of the runs so far, each of which costs a drawing. */
const PAUSE_MS = 1500;

export class Session {
  private readonly points: Point[];
  private readonly results = new Map<Cell, RunResult[]>();
  /** Those of the watched run. */
  private recordings: Recording[] = [];
  private watchedRun = 1;
  private watches = 0;
  /** Those that the figures follow until the median run is known. */
  private firstDrawn: Recording[] | undefined;
  private evaluation: Evaluation | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly words: Wording,
    private readonly signal: AbortSignal,
  ) {
    this.points = pointsOf(plan.cells);
    for (const cell of plan.cells) this.results.set(cell, []);
  }

  /** Gives nothing if another run has been asked for meanwhile. */
  async watch(wanted: Watched): Promise<SimulationMessage | undefined> {
    const { plan, points, words } = this;
    const { runs, sweep } = plan.scenario;
    const point = this.pointAt(watchedPoint(plan.scenario, wanted.at));
    const run = Math.min(wanted.run ?? 1, runs);
    const cells = this.cellsAt(point);
    const turn = ++this.watches;
    const recordings = await this.recordAll(cells.slice(0, MOST_ARMS_ANIMATED), run);
    if (turn < this.watches) return undefined;
    this.recordings = recordings;
    this.watchedRun = run;
    const voice = new PageVoice(words, recordFor(plan));
    const replays = recordings.map((each) => replayOf(each, (block, name) => voice.label(block, name)));
    const endMs = Math.max(1, ...replays.map((arm) => arm.endMs));
    const arms = replays.map((arm, index) => ({
      ...arm,
      faults: faultsIn(cells[index] as Cell, run, endMs),
    }));
    return {
      kind: 'replay',
      replay: { arms, armsLeftOut: cells.length - arms.length },
      run,
      runs,
      point: points.indexOf(point),
      points: points.map((each) => ({
        name: voice.point(each),
        at: Object.entries(each).map(([path, value]) => `${path}=${spellValue(path, value, sweep)}`),
      })),
    };
  }

  async *fillIn(): AsyncGenerator<Results> {
    const { runs } = this.plan.scenario;
    let shownAt = Number.NEGATIVE_INFINITY;
    for (let run = 1; run <= runs; run++) {
      for (const [cell, results] of this.results) {
        results[run - 1] ??= await runOnce(cell, STAGE, run, { signal: this.signal });
      }
      if (run < runs && performance.now() - shownAt < PAUSE_MS) continue;
      yield await this.resultsAfter(run);
      shownAt = performance.now();
    }
  }

  async story(arm: string, job: number): Promise<string[][]> {
    const { cell, result } = this.recordings.find((each) => each.cell.armName === arm) as Recording;
    const key = { arm, clock: 'virtual' as const, point: cell.point, run: this.watchedRun, seed: cell.seed };
    const history = await historyOf({ cell, row: { ...key, ...result.metrics } }, STAGE, job);
    if (this.words.language === 'en') return historyRows(history, cell.arm);
    return historyRows(history, cell.arm, STORY_ARABIC).map((cells) => cells.map(isolateLatin));
  }

  /** `runs.csv`, as the command writes it. */
  csv(): string {
    const { name, scenario } = this.plan;
    return tableHeader('runs', scenario.sweep) + tableLines('runs', name, this.evaluation?.runs ?? []);
  }

  private async resultsAfter(runsDone: number): Promise<Results> {
    const { plan } = this;
    const { runs } = plan.scenario;
    const ids = plan.cells.flatMap((cell) => runsOf(cell, 'virtual', runsDone));
    const made = async (): Promise<RunResult[]> =>
      [...this.results.values()].flatMap((all) => all.slice(0, runsDone));
    this.evaluation = await evaluate(plan, made, ids);
    const isWhole = runsDone === runs;
    const drawn = (!isWhole && this.firstDrawn) || (await this.drawnRuns(runsDone));
    this.firstDrawn = drawn;
    const experiment = experimentOf(plan, this.evaluation, {
      attempts: drawn.flatMap(({ attempts }) => attempts),
      pending: drawn.flatMap(({ pending }) => pending),
    });
    return { runsDone, runs, ...(await resultsOf(this.words, experiment, this.evaluation, isWhole)) };
  }

  /** As in a result folder, a figure follows the baseline's median run in every arm. */
  private async drawnRuns(runsDone: number): Promise<Recording[]> {
    const drawn: Recording[] = [];
    for (const point of new Set(this.plan.scenario.figures.map(({ at }) => this.pointAt(at)))) {
      const cells = this.cellsAt(point);
      const baseline = cells.find(({ armName, baseline }) => armName === baseline) as Cell;
      const ofBaseline = this.results.get(baseline) as RunResult[];
      const { run } = medianByWall(
        runsOf(baseline, 'virtual', runsDone),
        (id) => ofBaseline[id.run - 1]?.metrics,
      );
      drawn.push(...(await this.recordAll(cells, run)));
    }
    return drawn;
  }

  private async recordAll(cells: Cell[], run: number): Promise<Recording[]> {
    const all: Recording[] = [];
    for (const cell of cells) {
      const watched = run === this.watchedRun && this.recordings.find((each) => each.cell === cell);
      const recording = watched || (await record(cell, run, this.signal));
      (this.results.get(cell) as RunResult[])[run - 1] = recording.result;
      all.push(recording);
    }
    return all;
  }

  private pointAt(wanted: Point = {}): Point {
    return this.points.find((point) => isAt(point, wanted)) ?? (this.points[0] as Point);
  }

  private cellsAt(point: Point): Cell[] {
    return this.plan.cells.filter((cell) => isSamePoint(cell.point, point));
  }
}
