import type { Clock, Timer } from '../../lib/time/clock.ts';
import type { Streams } from '../../lib/time/random.ts';
import type { WorkClass } from '../scenario/classes.ts';
import type { Cell } from '../scenario/plan.ts';
import { type Arrivals, arrivalsOf } from './arrivals.ts';
import type { AttemptLog } from './attempt-log.ts';
import { Job } from './job.ts';
import { SideEffectScript, StepScript } from './step-script.ts';
import { Tally } from './tally.ts';

/** One class's arrivals, and how far the run has got through them. */
interface Source {
  arrivals: Arrivals;
  tally: Tally;
  warmupTally: Tally;
  next: number;
}

/** Makes each job at its arrival time, whatever has become of the earlier ones. */
export class Feed {
  readonly tallies: Tally[];
  /** Of the jobs that arrive during the warm-up. */
  readonly warmupTallies: Tally[];
  scriptsMade = 0;
  readonly lastArrivalAt: number;
  private readonly sources: Source[];
  private readonly backoffs: Streams;
  private readonly meanOutputs: Map<WorkClass, number>;
  private readonly warmup: number;
  private jobs = 0;
  private isStopped = false;
  private cancel: (() => void) | undefined;

  constructor(
    { classes, slo, warmup = 0 }: Cell,
    runStreams: Streams,
    private readonly log: AttemptLog | undefined,
    /** Where to keep every script under its id, for a provider that must look them up. */
    readonly scripts: StepScript[] | undefined,
  ) {
    this.sources = classes.map((each) => ({
      arrivals: arrivalsOf(each, runStreams),
      tally: new Tally(each, slo),
      warmupTally: new Tally(each, slo),
      next: 0,
    }));
    this.tallies = this.sources.map(({ tally }) => tally);
    this.warmupTallies = this.sources.map(({ warmupTally }) => warmupTally);
    this.warmup = warmup;
    this.lastArrivalAt = Math.max(...this.sources.map(({ arrivals }) => arrivals.times.at(-1) ?? 0));
    this.backoffs = runStreams.for('backoff');
    this.meanOutputs = new Map(
      this.sources.map(({ tally, arrivals: { outputTokens } }) => [
        tally.workClass,
        Math.ceil(outputTokens.reduce((a, b) => a + b, 0) / outputTokens.length),
      ]),
    );
  }

  get isDone(): boolean {
    return this.sources.every(({ next, arrivals }) => next === arrivals.times.length);
  }

  /** A client cannot know one answer's length in advance, but its owner knows the average. */
  meanOutputTokens(job: Job): number {
    return this.meanOutputs.get(job.tally.workClass) as number;
  }

  start(clock: Clock, accept: (job: Job) => void, done: () => void): void {
    let timer: Timer | undefined;
    const feed = (): void => {
      const now = clock.now();
      for (let source = this.earliest(); source; source = this.earliest()) {
        const time = source.arrivals.times[source.next] as number;
        if (time > now) {
          timer = clock.at(time, feed);
          return;
        }
        accept(this.makeJob(source, time));
        if (this.isStopped) return;
      }
      done();
    };
    timer = clock.at(0, feed);
    this.cancel = () => clock.cancel(timer);
  }

  stop(): void {
    this.isStopped = true;
    this.cancel?.();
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
    const tally = time < this.warmup ? source.warmupTally : source.tally;
    const index = source.next++;
    const inputTokens = source.arrivals.inputTokens[index] as number;
    const outputTokens = source.arrivals.outputTokens[index] as number;
    const scripts = tally.workClass.steps.map(({ sideEffect }) => {
      const Kind = sideEffect ? SideEffectScript : StepScript;
      const script = new Kind(this.scriptsMade++, inputTokens, outputTokens, tally.ledger);
      this.scripts?.push(script);
      return script;
    });
    const job = new Job(++this.jobs, time, tally, scripts, this.backoffs, this.log);
    tally.arrived(job);
    return job;
  }
}
