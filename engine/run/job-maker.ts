import { meanOf } from '../../lib/time/distribution.ts';
import type { Random, Streams } from '../../lib/time/random.ts';
import { addedPrefix, type WorkClass } from '../scenario/classes.ts';
import { LIMITS } from '../scenario/limits.ts';
import type { Cell } from '../scenario/plan.ts';
import { drawTokens } from './arrivals.ts';
import type { AttemptLog } from './attempt-log.ts';
import { Job } from './job.ts';
import { SideEffectScript, StepScript } from './step-script.ts';
import { Tally } from './tally.ts';

/** What a source of arrivals says of a job. */
export interface JobSpec {
  /** Keys the job's random draws. Unlike its place in the order of arrival, it is the same in every arm. */
  key: number;
  /** The id of its first step's script, which keys the provider's draws. The other steps' follow it. */
  firstScript: number;
  inputTokens: number;
  outputTokens: number;
  reasoningTokens: number;
  /** Of a turn: who sends it, and what has been said so far. */
  conversation?: { user: number; prefix: string; tokens: number };
}

/** Makes the jobs of every class, and gives each the tally that counts it. */
export class JobMaker {
  readonly tallies: Tally[];
  scriptsMade = 0;
  /** These count the jobs of the warm-up, class by class like `tallies`. */
  readonly warmupTallies: Tally[];
  private readonly backoffs: Streams;
  private readonly stepSizes: Streams;
  private jobs = 0;

  constructor(
    private readonly cell: Cell,
    runStreams: Streams,
    private readonly log: AttemptLog | undefined,
    /** Where to keep every script under its id, for a provider that must look them up. */
    readonly scripts: Map<number, StepScript> | undefined,
  ) {
    this.tallies = cell.classes.map((each) => new Tally(each, cell.slo));
    this.warmupTallies = cell.classes.map((each) => new Tally(each, cell.slo));
    this.backoffs = runStreams.for('backoff');
    this.stepSizes = runStreams.for('steps');
  }

  /** `expectedOutput` is that of each step. */
  make(classIndex: number, time: number, spec: JobSpec, expectedOutput: number[]): Job {
    const isWarmup = time < (this.cell.warmup ?? 0);
    const tally = (isWarmup ? this.warmupTallies : this.tallies)[classIndex] as Tally;
    const { conversation } = spec;
    const { workClass } = tally;
    // A conversation that has begun holds the shared prefix already.
    let said = conversation?.tokens || addedPrefix(workClass);
    let saidBeforeStep = said;
    let random: Random | undefined;
    const scripts = workClass.steps.map((step, index) => {
      let { inputTokens, outputTokens, reasoningTokens } = spec;
      if ((step.inputTokens ?? step.outputTokens ?? step.reasoningTokens) !== undefined) {
        random ??= this.stepSizes.for(spec.key).random();
        inputTokens = drawTokens(step.inputTokens ?? inputTokens, random);
        outputTokens = drawTokens(step.outputTokens ?? outputTokens, random);
        reasoningTokens = drawTokens(step.reasoningTokens ?? reasoningTokens, random);
      }
      const Kind = step.sideEffect ? SideEffectScript : StepScript;
      if ((step.branch ?? 1) === 1) saidBeforeStep = said;
      const input = Math.min(LIMITS.tokens, saidBeforeStep + inputTokens);
      const script = new Kind(spec.firstScript + index, input, outputTokens, tally.ledger);
      script.reasoningTokens = reasoningTokens;
      script.expectedOutputTokens = expectedOutput[index] as number;
      script.isWarmup = isWarmup;
      if (workClass.shared) script.sharedPrefix = workClass.shared;
      if (conversation) {
        script.prefix = conversation.prefix;
        if (step.branch) {
          script.branchesAt = Math.min(input, saidBeforeStep);
          script.tokensBeside = said - saidBeforeStep;
        }
        said = script.tokensAfter(this.cell.arm.maxTokens);
      }
      this.scripts?.set(script.id, script);
      return script;
    });
    this.scriptsMade += scripts.length;
    const job = new Job(
      ++this.jobs,
      spec.key,
      conversation?.user,
      time,
      tally,
      scripts,
      this.backoffs,
      this.log,
    );
    tally.arrived(job);
    return job;
  }
}

/** For each step. A client cannot know one answer's length in advance, but its owner knows the average. */
export function expectedOutputOf({ steps, reasoningTokens = 0 }: WorkClass, meanOutput: number): number[] {
  return steps.map((step) =>
    Math.ceil(meanOf(step.outputTokens ?? meanOutput) + meanOf(step.reasoningTokens ?? reasoningTokens)),
  );
}
