import { availableParallelism, loadavg } from 'node:os';
import type { Command } from 'commander';
import { calibrateAnswer } from '../../tools/calibrate/answer.ts';
import { calibration } from '../../tools/calibrate/calibration.ts';
import { CHECKS } from '../../tools/calibrate/cases.ts';
import { wholeNumber } from '../arguments.ts';
import { interruption, type JsonFlag, note, printJson, show, warn } from '../output.ts';

const USUAL_RUNS = 9;
/** Of the cores. This command alone keeps less than half of one busy. */
const BUSY_SHARE = 0.75;

export function declareFlags(command: Command): void {
  command.option('--runs <n>', 'real runs of each scenario', wholeNumber(1, 100));
}

export default async function calibrate({
  runs = USUAL_RUNS,
  json,
}: JsonFlag & { runs?: number }): Promise<void> {
  const signal = interruption();
  note(
    `Measuring this machine, then ${CHECKS.length} scenarios on both clocks. Leave it idle for about a minute.`,
  );
  const onCheck = (name: string, index: number): void => note(`  ${index + 1}/${CHECKS.length} ${name}`);
  const result = await calibration({ runs, signal, onCheck });
  const [load = 0] = loadavg();
  if (load > availableParallelism() * BUSY_SHARE) {
    warn(
      `the load average is ${load.toFixed(1)}, so these figures describe a busy machine. Repeat when it is idle.`,
    );
  }
  if (json) printJson(result);
  else show(calibrateAnswer(result));
}
