import type { Clock, Timer } from '../../lib/time/clock.ts';
import type { Streams } from '../../lib/time/random.ts';
import type { Ending } from '../envelope/item.ts';
import type { Cell } from '../scenario/plan.ts';
import { type Arrivals, arrivalsOf } from './arrivals.ts';
import type { Job } from './job.ts';
import { expectedOutputOf, type JobMaker } from './job-maker.ts';
import { Users } from './users.ts';

/** One class's arrivals, and how far the run has got through them. */
interface Source {
  classIndex: number;
  arrivals: Arrivals;
  steps: number;
  expectedOutput: number[];
  next: number;
}

/** Brings each job at its time: an arrival whatever has become of the earlier ones, a turn when its user is ready. */
export class Feed {
  readonly lastArrivalAt: number;
  private readonly sources: Source[];
  private readonly users: Users | undefined;
  private arrived = 0;
  private nextScript = 0;
  private isStopped = false;
  private timer: Timer | undefined;

  constructor(
    cell: Cell,
    runStreams: Streams,
    private readonly clock: Clock,
    private readonly maker: JobMaker,
    private readonly accept: (job: Job) => void,
    /** Called when the last arrival is in, and after each turn. */
    private readonly fed: () => void,
  ) {
    this.sources = cell.classes.flatMap((each, classIndex) => {
      if (each.users) return [];
      const arrivals = arrivalsOf(each, runStreams);
      const meanOutput = arrivals.outputTokens.reduce((a, b) => a + b, 0) / arrivals.outputTokens.length;
      const expectedOutput = expectedOutputOf(each, meanOutput);
      return { classIndex, arrivals, steps: each.steps.length, expectedOutput, next: 0 };
    });
    if (cell.classes.some(({ users }) => users)) {
      this.users = new Users(cell, runStreams, clock, maker, (job) => {
        accept(job);
        fed();
      });
    }
    this.lastArrivalAt = Math.max(
      ...this.sources.map(({ arrivals }) => arrivals.times.at(-1) ?? 0),
      ...cell.classes.map(({ users, from = 0 }) => (users ? from + users.for : 0)),
    );
  }

  /** Whether no job is due, unless an open one ends and its user goes on. */
  get isDone(): boolean {
    return (
      !this.users?.isAnyThinking && this.sources.every(({ next, arrivals }) => next === arrivals.times.length)
    );
  }

  start(): void {
    const { clock } = this;
    const feed = (): void => {
      const now = clock.now();
      for (let source = this.earliest(); source; source = this.earliest()) {
        const time = source.arrivals.times[source.next] as number;
        if (time > now) {
          this.timer = clock.at(time, feed);
          return;
        }
        this.accept(this.makeJob(source, time));
        if (this.isStopped) return;
      }
      this.fed();
    };
    this.timer = clock.at(0, feed);
    this.users?.start();
  }

  /** A job that was lost has no ending. */
  left(job: Job, ending: Ending | undefined): void {
    if (!this.isStopped) this.users?.answered(job, ending);
  }

  stop(): void {
    this.isStopped = true;
    this.clock.cancel(this.timer);
    this.users?.stop();
  }

  private earliest(): Source | undefined {
    let earliest: Source | undefined;
    let earliestTime = Number.POSITIVE_INFINITY;
    for (const source of this.sources) {
      if (
        source.next === source.arrivals.times.length ||
        (source.arrivals.times[source.next] as number) >= earliestTime
      )
        continue;
      earliest = source;
      earliestTime = source.arrivals.times[source.next] as number;
    }
    return earliest;
  }

  private makeJob(source: Source, time: number): Job {
    const { arrivals } = source;
    const index = source.next++;
    const spec = {
      key: ++this.arrived,
      firstScript: this.nextScript,
      inputTokens: arrivals.inputTokens[index] as number,
      outputTokens: arrivals.outputTokens[index] as number,
      reasoningTokens: arrivals.reasoningTokens[index] as number,
    };
    this.nextScript += source.steps;
    return this.maker.make(source.classIndex, time, spec, source.expectedOutput);
  }
}
