import type { Clock, Timer } from '../../lib/time/clock.ts';
import type { Streams } from '../../lib/time/random.ts';
import type { WorkClass } from '../scenario/classes.ts';
import { type Arrivals, arrivalsOf } from './arrivals.ts';
import type { AttemptLog } from './attempt-log.ts';
import { Job } from './job.ts';
import { StepScript } from './step-script.ts';
import { Tally } from './tally.ts';

interface Stream extends Arrivals {
  tally: Tally;
  next: number;
}

/** Makes each job at its arrival time, whatever has become of the earlier ones. */
export class Feed {
  readonly tallies: Tally[];
  /** By id. */
  readonly scripts: StepScript[] = [];
  readonly lastArrivalAt: number;
  private readonly streams: Stream[];
  private readonly backoffs: Streams;
  private readonly meanOutputs: Map<Tally, number>;
  private jobs = 0;
  private cancel: (() => void) | undefined;

  constructor(
    classes: WorkClass[],
    runStreams: Streams,
    private readonly log: AttemptLog | undefined,
  ) {
    this.streams = classes.map((each) => ({
      ...arrivalsOf(each, runStreams),
      tally: new Tally(each),
      next: 0,
    }));
    this.tallies = this.streams.map(({ tally }) => tally);
    this.lastArrivalAt = Math.max(...this.streams.map(({ times }) => times.at(-1) ?? 0));
    this.backoffs = runStreams.for('backoff');
    this.meanOutputs = new Map(
      this.streams.map(({ tally, outputTokens }) => [
        tally,
        Math.ceil(outputTokens.reduce((a, b) => a + b, 0) / outputTokens.length),
      ]),
    );
  }

  get isDone(): boolean {
    return this.streams.every(({ next, times }) => next === times.length);
  }

  /** A client cannot know one answer's length in advance, but its owner knows the average. */
  meanOutputTokens(job: Job): number {
    return this.meanOutputs.get(job.tally) as number;
  }

  start(clock: Clock, accept: (job: Job) => void, done: () => void): void {
    let timer: Timer | undefined;
    const feed = (): void => {
      const now = clock.now();
      for (let stream = this.earliest(); stream; stream = this.earliest()) {
        const time = stream.times[stream.next] as number;
        if (time > now) {
          timer = clock.at(time, feed);
          return;
        }
        accept(this.makeJob(stream, time));
      }
      done();
    };
    timer = clock.at(0, feed);
    this.cancel = () => clock.cancel(timer);
  }

  stop(): void {
    this.cancel?.();
  }

  private earliest(): Stream | undefined {
    let earliest: Stream | undefined;
    let earliestTime = Number.POSITIVE_INFINITY;
    for (const stream of this.streams) {
      if (stream.next === stream.times.length || (stream.times[stream.next] as number) >= earliestTime)
        continue;
      earliest = stream;
      earliestTime = stream.times[stream.next] as number;
    }
    return earliest;
  }

  private makeJob(stream: Stream, time: number): Job {
    const { tally } = stream;
    const index = stream.next++;
    const inputTokens = stream.inputTokens[index] as number;
    const outputTokens = stream.outputTokens[index] as number;
    const scripts = tally.workClass.steps.map(() => {
      const script = new StepScript(this.scripts.length, inputTokens, outputTokens, tally.ledger);
      this.scripts.push(script);
      return script;
    });
    const job = new Job(++this.jobs, time, tally, scripts, this.backoffs, this.log);
    tally.arrived(job);
    return job;
  }
}
