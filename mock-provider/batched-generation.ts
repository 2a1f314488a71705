import type { Batch, StepTimer } from './batch.ts';
import { Generation, type OnOver, type TokenWatch } from './generation.ts';
import type { Schedule } from './schedule.ts';

/** The moment at which a run of tokens began, and the step at which its generation's token 0 would stand. */
interface Origin {
  at: number;
  step: number;
}

/**
 * A generation whose speed follows the load, so that the time of a token, or of the end, is infinite until
 * it has come. Its lead and its pause take plain time, and its tokens take steps of the batch:
 *
 *   lead → prompt → reasoning and tokens → (pause → the other tokens) → end
 */
export class BatchedGeneration extends Generation {
  /** More than 1 if it drew a `tokenDelay` above the mean, or met a slow fault. */
  private readonly stepsPerToken: number;
  private began: Origin | undefined;
  private resumed: Origin | undefined;
  /** The last token of the run under way. Undefined while it makes none. */
  private lastOfRun: number | undefined;
  private watches: TokenWatch[] = [];
  private mark: StepTimer | undefined;
  private markedToken = 0;

  constructor(
    schedule: Schedule,
    onOver: OnOver,
    private readonly batch: Batch,
  ) {
    super(schedule, onOver, batch.clock);
    this.endsAt = Number.POSITIVE_INFINITY;
    this.stepsPerToken = schedule.tokenDelay / batch.aloneMs;
  }

  override start(): void {
    const { startedAt, leadMs } = this.schedule;
    this.batch.enter();
    if (leadMs === 0) this.readPrompt();
    else this.waitUntil(startedAt + leadMs, () => this.readPrompt());
  }

  override timeOf(n: number): number {
    const origin = this.originOf(n);
    if (!origin) return Number.POSITIVE_INFINITY;
    const time = Math.max(origin.at, this.batch.timeOf(origin.step + n * this.stepsPerToken));
    return time <= this.clock.now() ? time : Number.POSITIVE_INFINITY;
  }

  override expectedEnd(): number {
    const { batch, schedule, stepsPerToken } = this;
    const { startedAt, leadMs, holdMs, reasoningTokens, tokens, pause, ending } = schedule;
    if (ending === 'stall') return Number.POSITIVE_INFINITY;
    const origin = this.resumed ?? this.began;
    const pauseMs = this.resumed ? 0 : (pause?.ms ?? 0);
    if (origin) return batch.timeOf(origin.step + tokens * stepsPerToken) + pauseMs;
    return startedAt + leadMs + holdMs + (reasoningTokens + tokens) * stepsPerToken * batch.stepMs + pauseMs;
  }

  override watch(watch: TokenWatch): void {
    this.watches.push(watch);
    this.setMark();
  }

  override unwatch(watch: TokenWatch): void {
    this.watches = this.watches.filter((each) => each !== watch);
    this.setMark();
  }

  protected override reasoningBy(now: number): number {
    const { reasoningTokens } = this.schedule;
    if (!this.began) return 0;
    if (now >= this.timeOf(0)) return reasoningTokens;
    const toGo = Math.ceil((this.began.step - this.batch.stepNow()) / this.stepsPerToken - 1e-6);
    return Math.max(0, reasoningTokens - toGo);
  }

  protected override stop(): void {
    const { batch } = this;
    this.lastOfRun = undefined;
    super.stop();
    batch.cancel(this.mark);
    batch.leave();
  }

  private originOf(n: number): Origin | undefined {
    const { pause } = this.schedule;
    return pause && n > pause.after ? this.resumed : this.began;
  }

  private readPrompt(): void {
    const { holdMs } = this.schedule;
    if (holdMs === 0) this.begin();
    else this.waitUntil(this.batch.holdUp(holdMs), () => this.begin());
  }

  private begin(): void {
    const { reasoningTokens, tokens, pause } = this.schedule;
    this.began = this.originAt(-reasoningTokens);
    this.runTo(pause?.after ?? tokens);
  }

  private resume(after: number): void {
    this.resumed = this.originAt(after);
    this.runTo(this.schedule.tokens);
  }

  private originAt(token: number): Origin {
    return { at: this.clock.now(), step: this.batch.stepNow() - token * this.stepsPerToken };
  }

  private runTo(last: number): void {
    this.lastOfRun = last;
    this.setMark();
  }

  /** One mark, for the first token that ends the run or that a reader waits for. */
  private setMark(): void {
    const { batch, lastOfRun, mark } = this;
    if (lastOfRun === undefined) return;
    let token = lastOfRun;
    for (const watch of this.watches) token = Math.min(token, watch.token);
    const step = ((this.resumed ?? this.began) as Origin).step + token * this.stepsPerToken;
    this.markedToken = token;
    if (mark && mark.index >= 0 && mark.priority === step) return;
    this.mark = batch.at(step, this.reach);
    batch.cancel(mark);
  }

  private readonly reach = (): void => {
    const token = this.markedToken;
    if (token === this.lastOfRun) this.endRun(token);
    const reached = this.outcome ? Number.POSITIVE_INFINITY : token;
    const { watches } = this;
    this.watches = watches.filter((watch) => watch.token > reached);
    for (const watch of watches) if (watch.token <= reached) watch.callback();
    this.setMark();
  };

  private endRun(token: number): void {
    const { pause, ending } = this.schedule;
    const now = this.clock.now();
    this.lastOfRun = undefined;
    if (pause && !this.resumed) this.waitUntil(now + pause.ms, () => this.resume(token));
    else if (ending !== 'stall') {
      this.endsAt = now;
      this.end(now);
    }
  }

  /** The callback only sets timers and marks, so it wakes no promise. */
  private waitUntil(time: number, callback: () => void): void {
    const { clock } = this;
    this.timer = clock.at(time, () => {
      callback();
      clock.noteQuiet();
    });
  }
}
