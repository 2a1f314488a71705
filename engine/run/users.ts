// The closed loop: each user sends a turn, waits for it, thinks, and sends the next.

import type { Clock, Timer } from '../../lib/time/clock.ts';
import { draw, meanOf } from '../../lib/time/distribution.ts';
import type { Random, Streams } from '../../lib/time/random.ts';
import type { Ending } from '../envelope/item.ts';
import type { WorkClass } from '../scenario/classes.ts';
import { LIMITS } from '../scenario/limits.ts';
import type { Cell } from '../scenario/plan.ts';
import { drawTokens } from './arrivals.ts';
import type { Job } from './job.ts';
import { expectedOutputOf, type JobMaker, type JobSpec } from './job-maker.ts';

// Script ids key the provider's draws. Arrivals count theirs from 0, turns sent again count from the first of
// these, and a turn works its own out from its user and number, which makes it the same in every arm.
const FIRST_RESENT_SCRIPT = 2 * LIMITS.jobs;
const FIRST_TURN_SCRIPT = 4 * LIMITS.jobs;

/** The users of one class. */
interface Crowd extends NonNullable<WorkClass['users']> {
  workClass: WorkClass;
  classIndex: number;
  endsAt: number;
  expectedOutput: number[];
}

interface User {
  crowd: Crowd;
  index: number;
  /** Drawn from in the same order for every turn, whatever became of the last. */
  random: Random;
  turn: number;
  /** The tokens of the conversation so far. */
  said: number;
}

export class Users {
  private readonly thinking = new Map<User, Timer>();
  private readonly waiting = new Map<Job, { user: User; spec: JobSpec }>();
  private readonly scriptsPerTurn: number;
  private nextResentScript = FIRST_RESENT_SCRIPT;

  constructor(
    private readonly cell: Cell,
    private readonly runStreams: Streams,
    private readonly clock: Clock,
    private readonly maker: JobMaker,
    private readonly accept: (job: Job) => void,
  ) {
    this.scriptsPerTurn = Math.max(LIMITS.steps, ...cell.classes.map(({ steps }) => steps.length));
  }

  get isAnyThinking(): boolean {
    return this.thinking.size > 0;
  }

  start(): void {
    for (const [classIndex, workClass] of this.cell.classes.entries()) {
      const { users, from = 0, name, outputTokens } = workClass;
      if (!users) continue;
      const expectedOutput = expectedOutputOf(workClass, meanOf(outputTokens));
      const { factor = 1, from: spikeAt = 0, for: spikeMs = 0 } = workClass.spike ?? {};
      const count = Math.round(users.count * factor);
      const steady = { ...users, count, workClass, classIndex, endsAt: from + users.for, expectedOutput };
      // A spike brings further users, who leave when it ends.
      const visiting = { ...steady, for: spikeMs, endsAt: Math.min(steady.endsAt, spikeAt + spikeMs) };
      const streams = this.runStreams.for('users').for(name);
      for (let index = 0; index < count; index++) {
        const [crowd, start] = index < users.count ? [steady, from] : [visiting, Math.max(from, spikeAt)];
        const random = streams.for(index).random();
        const user = { crowd, index, random, turn: 0, said: 0 };
        // Each starts partway through a think, or they would all come as one herd.
        const wait = random() * Math.min(crowd.for, draw(users.think, random));
        this.sendAt(start + wait, user, this.nextTurn(user));
      }
    }
  }

  answered(job: Job, ending: Ending | undefined): void {
    const open = this.waiting.get(job);
    if (!open) return;
    this.waiting.delete(job);
    const { user, spec } = open;
    const { patience, turns, think } = user.crowd;
    const now = this.clock.now();
    if (ending?.state === 'failed' && ending.cancelled && job.deadline === patience) {
      this.sendAt(now, user, { ...spec, firstScript: this.nextResentScript });
      this.nextResentScript += job.scripts.length;
      return;
    }
    if (ending && ending.state !== 'failed') {
      const last = job.scripts.findLast(({ successes }) => successes > 0);
      user.said = last?.tokensAfter(this.cell.arm.maxTokens) ?? user.said;
    }
    if (++user.turn % turns === 0) user.said = 0;
    this.sendAt(now + draw(think, user.random), user, this.nextTurn(user));
  }

  stop(): void {
    for (const timer of this.thinking.values()) this.clock.cancel(timer);
  }

  private nextTurn({ crowd, index, random, turn, said }: User): JobSpec {
    const { workClass, classIndex, count, turns } = crowd;
    const place = (turn * count + index) * this.cell.classes.length + classIndex;
    const id = FIRST_TURN_SCRIPT + place * this.scriptsPerTurn;
    return {
      key: id,
      firstScript: id,
      inputTokens: drawTokens(workClass.inputTokens, random),
      outputTokens: drawTokens(workClass.outputTokens, random),
      reasoningTokens: drawTokens(workClass.reasoningTokens ?? 0, random),
      conversation: {
        user: index,
        prefix: `${classIndex} ${index} ${Math.floor(turn / turns)}`,
        tokens: said,
      },
    };
  }

  private sendAt(time: number, user: User, spec: JobSpec): void {
    const { classIndex, endsAt, expectedOutput } = user.crowd;
    if (time >= endsAt) return;
    const timer = this.clock.at(time, () => {
      this.thinking.delete(user);
      const job = this.maker.make(classIndex, time, spec, expectedOutput);
      this.waiting.set(job, { user, spec });
      this.accept(job);
    });
    this.thinking.set(user, timer);
  }
}
