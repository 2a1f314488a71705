// One run of one cell: jobs arrive, a worker takes them through the arm's client, and a tally counts.

import type { Fleet } from '../../lib/client/fleet.ts';
import type { Outcome } from '../../lib/client/outcome.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Clock } from '../../lib/time/clock.ts';
import { Streams } from '../../lib/time/random.ts';
import { noteIgnored } from '../../mock-provider/dialects/ignored.ts';
import type { Exchange } from '../../mock-provider/exchange.ts';
import type { ProviderHooks } from '../../mock-provider/provider.ts';
import type { Envelope } from '../envelope/envelope.ts';
import type { Ending, Place } from '../envelope/item.ts';
import type { WorkerContext } from '../envelope/lane.ts';
import { type Host, Worker } from '../envelope/worker.ts';
import type { Metrics } from '../results/metrics.ts';
import { describePoint } from '../results/point.ts';
import { isModule } from '../scenario/client-shape.ts';
import type { Cell } from '../scenario/plan.ts';
import { Accounts, type Bill } from './accounts.ts';
import { AttemptLog, type AttemptRecorder } from './attempt-log.ts';
import { fleetOf, startClients } from './clients.ts';
import { type Course, CourseLog } from './course.ts';
import { Feed } from './feed.ts';
import type { Job } from './job.ts';
import { JobMaker } from './job-maker.ts';
import { spoilingLag } from './lag.ts';
import { metricsOf, warmupMetrics } from './metrics.ts';
import { excessOf, memoryShortageAt, memoryShortageInQueue, runawayIn, standstillOf } from './runaway.ts';
import type { Lag, OwnErrors, Stage, StageFactory } from './stage.ts';
import type { StepScript } from './step-script.ts';
import type { Tally } from './tally.ts';
import { Tripwires, type WiredCell } from './tripwires.ts';
import { type ItemFields, type PendingFields, WorkLog } from './work-log.ts';

const DEFAULT_HORIZON_MS = 24 * 3_600_000;
const JOBS_BETWEEN_CHECKS = 10_000;

export interface RunResult {
  metrics: Metrics;
  /** By class, where the workload has classes. */
  classes?: Record<string, Metrics>;
  /** By provider, where the scenario names them. */
  providers?: Record<string, Bill>;
  lag?: Lag;
  ownErrors?: OwnErrors;
  /** Those of the requests' parameters that the mock did not honour. */
  ignoredParameters?: string[];
  /** A tripwire ended the run, so its metrics cover only the jobs that had arrived by then. */
  tripped?: true;
  course?: Course;
}

/** Gets a run's detail. Recording changes nothing in the run. */
export interface Recorder extends AttemptRecorder {
  work?(pending: PendingFields[], items: ItemFields[]): void;
  /** A job has moved to a place, ended, been lost, or is still open as the run stops. */
  job?(job: Job, state: Place | Ending['state'] | 'lost' | 'pending', at: number, detail?: string): void;
}

export interface RunOptions {
  recorder?: Recorder;
  signal?: AbortSignal;
  /** Asked now and then as jobs arrive, so that a run too large for the machine ends soon and says why. */
  isShortOfMemory?(): boolean;
}

/** `run` is counted from 1. */
export async function runOnce(
  cell: WiredCell,
  makeStage: StageFactory,
  run: number,
  options: RunOptions = {},
): Promise<RunResult> {
  const streams = Streams.fromSeed(cell.seed).for(run);
  let current: Run | undefined;
  const accounts = new Accounts(cell.providers);
  const fail = (error: unknown): void => current?.failed(error);
  const ignored = new Set<string>();
  const forProvider = (index: number): ProviderHooks => ({
    // Only a module or a command writes its own requests, and so can ask for itself.
    asksForCache: typeof cell.arm.client === 'string' && !isModule(cell.arm.client),
    scriptWithId: (id) => current?.maker.scripts?.get(id),
    ledgersFor: (script) => accounts.ledgersFor(index, script as StepScript | undefined),
    onRequest: (exchange) => current?.received(exchange, index),
    onIgnored: noteIgnored(ignored),
    onUnknownRoute: (message) => fail(new InputError(message)),
  });
  const stage = await makeStage(cell, streams, { forProvider, fail });
  current = new Run(cell, stage, streams, accounts, options);
  try {
    const result = await current.play(options.signal);
    if (ignored.size > 0) result.ignoredParameters = [...ignored];
    return result;
  } catch (error) {
    if (error instanceof Error && !options.signal?.aborted)
      error.message = `${nameRun(cell, run)}: ${error.message}`;
    throw error;
  }
}

export function nameRun({ experiment, armName, point, seed }: Cell, run: number): string {
  const parts = [experiment, `arm "${armName}"`, describePoint(point, {}), `run ${run}`, `seed ${seed}`];
  return parts.filter(Boolean).join(', ');
}

function detailOf(ending: Ending): string | undefined {
  if (ending.state === 'failed') return ending.reason;
  return ending.state === 'degraded' ? ending.tag : undefined;
}

class Run implements Host<Job> {
  readonly maker: JobMaker;
  private readonly clock: Clock;
  private readonly feed: Feed;
  private readonly fleet: Fleet;
  private readonly recorder: Recorder | undefined;
  private readonly isShortOfMemory: RunOptions['isShortOfMemory'];
  private readonly attemptLog: AttemptLog | undefined;
  private readonly workLog: WorkLog | undefined;
  private readonly tripwires: Tripwires | undefined;
  private readonly courseLog: CourseLog | undefined;
  private hasTripped = false;
  private worker: Worker<Job> | undefined;
  private stop: (() => void) | undefined;
  private abort: ((error: unknown) => void) | undefined;
  private stoppedAt: number | undefined;
  private cutAt: number | undefined;
  private requests = 0;

  constructor(
    private readonly cell: WiredCell,
    private readonly stage: Stage,
    private readonly streams: Streams,
    private readonly accounts: Accounts,
    { recorder, isShortOfMemory }: RunOptions,
  ) {
    this.clock = stage.clock;
    this.recorder = recorder;
    this.isShortOfMemory = isShortOfMemory;
    const envelopes = new Map(cell.classes.map(({ name }) => [name, this.envelopeFor(name)]));
    this.attemptLog = recorder && new AttemptLog(stage.clock, recorder, cell.arm.client === 'builtin');
    this.workLog = recorder?.work && cell.tracksWork ? new WorkLog(stage.clock, envelopes) : undefined;
    this.tripwires = cell.tripwires && new Tripwires(cell.tripwires);
    this.courseLog = cell.course && new CourseLog(cell.course);
    this.fleet = fleetOf(cell);
    this.maker = new JobMaker(cell, streams, this.attemptLog, stage.carriesScripts ? undefined : new Map());
    this.feed = new Feed(
      cell,
      streams,
      stage.clock,
      this.maker,
      (job) => this.accept(job),
      () => this.worker?.isIdle && this.idle(),
    );
  }

  async play(signal: AbortSignal | undefined): Promise<RunResult> {
    const { cell, stage, feed } = this;
    const interrupt = (): void => this.failed(signal?.reason);
    signal?.addEventListener('abort', interrupt);
    await stage
      .drive(async () => {
        signal?.throwIfAborted();
        const horizon = cell.horizon ?? feed.lastArrivalAt + DEFAULT_HORIZON_MS;
        await this.work(horizon);
        this.closeBooks();
        await this.letProvidersFinish(horizon, signal);
      })
      .finally(() => signal?.removeEventListener('abort', interrupt));
    this.attemptLog?.flush(true);

    const circumstances = { cell, stoppedAt: this.stoppedAt as number, cutAt: this.cutAt };
    const { tallies, warmupTallies } = this.maker;
    const metrics = metricsOf(tallies, this.accounts.total, circumstances);
    const lag = stage.lag();
    const unmeasured = (warmup: Tally[]): Metrics => ({
      ...(cell.warmup ? warmupMetrics(warmup) : {}),
      ...(lag && { spoiling_lag_ms: spoilingLag(lag, metrics) }),
    });
    const classes = tallies.flatMap((tally, index) => {
      const { name } = tally.workClass;
      if (name === '') return [];
      const measured = metricsOf([tally], tally.ledger, circumstances);
      return [[name, Object.assign(measured, unmeasured([warmupTallies[index] as Tally]))]];
    });
    return {
      metrics: Object.assign(metrics, unmeasured(warmupTallies)),
      classes: classes.length > 0 ? Object.fromEntries(classes) : undefined,
      providers: this.accounts.byProvider(),
      lag,
      ownErrors: stage.ownErrors?.(),
      ...(this.hasTripped && { tripped: true }),
      ...(this.courseLog && { course: this.courseLog.course }),
    };
  }

  /** Until there is nothing left to do, or the horizon. */
  private work(horizon: number): Promise<void> {
    const { clock } = this;
    return new Promise((resolve, reject) => {
      const worker = new Worker(this, clock);
      this.worker = worker;
      this.stop = resolve;
      this.abort = reject;
      clock.at(horizon, () => {
        // The run may have got here only because nothing else was due.
        if (this.stoppedAt !== undefined) return;
        if (this.stage.isStill()) return reject(new InputError(standstillOf(worker)));
        if (!this.feed.isDone || !worker.open().next().done) this.cutAt = horizon;
        resolve();
      });
      for (const crash of this.cell.crashes) worker.crashAt(crash.at, crash.for);
      this.feed.start();
    });
  }

  private accept(job: Job): void {
    this.courseLog?.arrived(job.acceptedAt);
    this.worker?.accept(job);
    if (job.id % JOBS_BETWEEN_CHECKS > 0) return;
    const excess = this.isShortOfMemory?.()
      ? memoryShortageAt(job, this.queued)
      : excessOf(this.maker.scriptsMade, job);
    if (!excess) return;
    this.feed.stop();
    this.failed(new InputError(excess));
  }

  private closeBooks(): void {
    const now = this.clock.now();
    const worker = this.worker as Worker<Job>;
    this.feed.stop();
    for (const open of worker.open()) {
      if (open.location !== undefined) open.item.tally.counts.pending++;
      open.item.tally.left(open.item, now);
      this.workLog?.stillOpen(open);
      this.recorder?.job?.(open.item, open.location === undefined ? 'lost' : 'pending', now, open.place);
    }
    if (this.workLog) this.recorder?.work?.(this.workLog.pending(now), this.workLog.items());
    this.stoppedAt = now;
    worker.close();
  }

  /** A provider goes on, and bills, after its clients have left. */
  private async letProvidersFinish(horizon: number, signal: AbortSignal | undefined): Promise<void> {
    const { clock, providers, isCarrying } = this.stage;
    const isBusy = (): boolean =>
      providers.some(({ inflight }) => inflight > 0) || this.queued > 0 || isCarrying();
    for (let pause = 1; isBusy() && clock.now() < horizon; pause *= 2) {
      await clock.sleep(Math.min(pause, 1000, horizon - clock.now()));
      signal?.throwIfAborted();
    }
    if (this.queued > 0 && clock.now() >= horizon) this.cutAt = horizon;
    for (const provider of providers) provider.close();
  }

  received(exchange: Exchange, provider: number): void {
    this.attemptLog?.received(exchange, this.cell.providers[provider]?.name as string);
    const script = exchange.script as StepScript | undefined;
    const runaway = runawayIn(script, exchange.arrivedAt, ++this.requests, this.maker.scriptsMade);
    if (runaway) this.failed(new InputError(runaway));
    // Retries can fill a provider's queue long after the last job has arrived.
    if (this.requests % JOBS_BETWEEN_CHECKS === 0 && this.queued > 0 && this.isShortOfMemory?.())
      this.failed(new InputError(memoryShortageInQueue(this.queued)));
  }

  private get queued(): number {
    return this.stage.providers.reduce((total, { queued }) => total + queued, 0);
  }

  envelopeFor(className: string): Envelope | undefined {
    const { envelope, envelopes = {} } = this.cell.arm;
    return Object.hasOwn(envelopes, className) ? envelopes[className] : envelope;
  }

  connect(): WorkerContext<Job>['perform'] {
    return startClients(this.cell, this.stage, this.streams, this.fleet);
  }

  called(job: Job, step: number, outcome: Outcome): void {
    if (this.stoppedAt !== undefined) return;
    job.tally.called(job, job.scripts[step] as StepScript, outcome, this.clock.now());
  }

  ended(job: Job, ending: Ending, stepsDone: number): void {
    const now = this.clock.now();
    job.tally.ended(job, ending, now);
    this.courseLog?.ended(job.acceptedAt, ending, now);
    this.attemptLog?.jobEnded(job, ending);
    this.workLog?.ended(job, ending, stepsDone);
    this.recorder?.job?.(job, ending.state, now, detailOf(ending));
    this.feed.left(job, ending);
    if (this.stoppedAt === undefined && this.tripwires?.trip(job, ending, now)) {
      this.hasTripped = true;
      this.stop?.();
    }
  }

  moved(job: Job, place: Place): void {
    if (this.stoppedAt !== undefined) return;
    this.workLog?.moved(job, place);
    this.recorder?.job?.(job, place, this.clock.now());
  }

  vanished(job: Job, reason: string, stepsDone: number): void {
    if (this.stoppedAt !== undefined) return;
    job.tally.left(job, this.clock.now());
    this.workLog?.vanished(job, reason, stepsDone);
    this.recorder?.job?.(job, 'lost', this.clock.now(), reason);
    this.feed.left(job, undefined);
  }

  alerted(job: Job): void {
    job.tally.counts.alerts++;
    job.tally.noticed(this.clock.now());
  }

  idle(): void {
    if (this.feed.isDone) this.stop?.();
  }

  failed(error: unknown): void {
    this.abort?.(error);
  }
}
