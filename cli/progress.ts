import { type Options, SingleBar } from 'cli-progress';
import { formatNumber, formatValue } from '../engine/results/format.ts';
import { counted } from '../engine/results/phrase.ts';
import type { ClockName } from '../engine/results/tables.ts';
import type { Progress } from '../runner/suite/suite.ts';
import { note } from './output.ts';

const LOG_LINES = 5;
/** It shows on a terminal only. */
const BAR_STYLE: Options = {
  format: '  {bar} {value}/{total} runs',
  barCompleteChar: '█',
  barIncompleteChar: '░',
  clearOnComplete: true,
  linewrap: true,
  gracefulExit: false,
};

/** A bar on a terminal, and a line for each experiment in a log. */
export class TerminalProgress implements Progress {
  private readonly bar = new SingleBar(BAR_STYLE);
  private done = 0;
  private total = 0;

  /** The one screen of several experiments needs no line for each. */
  constructor(private readonly isBrief: boolean) {}

  began(clock: ClockName, runs: number, expectedMs?: number): void {
    [this.done, this.total] = [0, runs];
    const length =
      expectedMs === undefined
        ? 'One of the clients runs only in real time, so there is no estimate of how long that takes.'
        : `They overlap, and should take about ${formatValue(Math.ceil(expectedMs / 1000) * 1000 + 1000, 'ms')}.`;
    const count = counted(runs, 'run');
    this.say(() => note(`Making ${count} on the ${clock} clock.${clock === 'real' ? ` ${length}` : ''}`));
  }

  ran(): void {
    this.bar.update(++this.done);
  }

  published(experiment: string): void {
    if (!process.stderr.isTTY && !this.isBrief)
      note(`  ${experiment}: saved (${this.done}/${this.total} runs)`);
  }

  stop(): void {
    this.bar.stop();
  }

  private say(write: () => void): void {
    this.bar.stop();
    write();
    if (this.done < this.total) this.bar.start(this.total, this.done);
  }
}

/** A bar on a terminal, and a few lines in a log. */
export function searchProgress(budget: number): { ran(): void; stop(): void } {
  const bar = new SingleBar(BAR_STYLE);
  let done = 0;
  return {
    ran() {
      if (done++ === 0) {
        note(`Searching, in at most ${formatNumber(budget)} runs.`);
        bar.start(budget, 0);
      }
      bar.update(done);
      if (!process.stderr.isTTY && done % Math.ceil(budget / LOG_LINES) === 0)
        note(`  ${done}/${budget} runs`);
    },
    stop: () => bar.stop(),
  };
}
