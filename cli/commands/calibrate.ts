import { availableParallelism, loadavg } from 'node:os';
import type { Command } from 'commander';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { type Spread, TIMES, type TimeGap, TOLERANCE } from '../../tools/calibrate/agreement.ts';
import { type Calibration, type CaseResult, calibration } from '../../tools/calibrate/calibration.ts';
import { CHECKS } from '../../tools/calibrate/cases.ts';
import { wholeNumber } from '../arguments.ts';
import { interruption, type JsonFlag, note, paint, print, printJson, table, warn } from '../output.ts';

const USUAL_RUNS = 9;
/** Of the cores. This command alone keeps less than half of one busy. */
const BUSY_SHARE = 0.75;
const HEADINGS = {
  fitted: 'Fitted on these, so agreement here proves little',
  checked: 'Checked on these, which the fit never saw',
};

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
  if (json) return printJson(result);
  printMachine(result);
  for (const role of ['fitted', 'checked'] as const) {
    printCases(
      role,
      result.scenarios.filter((each) => each.role === role),
    );
  }
}

function printMachine({ machine, network }: Calibration): void {
  const { median, p99 } = machine.timerLatenessMs;
  print(paint('bold', 'This machine (measured medians)'));
  print(`  A lone call on loopback adds ${ms(machine.roundTripMs)}, one late timer included.`);
  print(`  Each of many calls at once adds ${ms(machine.dispatchMs)}.`);
  print(`  A timer fires ${ms(median)} late (p99 ${ms(p99)}).\n`);
  print(paint('bold', 'For a scenario whose clients share one process on this machine (fitted)'));
  print(`network: { latency: ${network.latency}, dispatch: ${network.dispatch} }`);
}

function printCases(role: CaseResult['role'], cases: CaseResult[]): void {
  const runs = cases[0]?.runs;
  print(`\n${paint('bold', HEADINGS[role])} (medians of ${counted(runs ?? 0, 'run')} on each clock)`);
  const head = ['scenario', 'counts', 'simulated', 'measured', ...TIMES.map((metric) => `${metric} gap`)];
  print(table(head, cases.map(rowOf)));
  const agreeing = cases.filter(({ agrees }) => agrees).length;
  print(
    `\n  ${agreeing} of ${cases.length} have equal counts and every median time within ${formatShare(TOLERANCE)}.`,
  );
  for (const each of cases) for (const line of disagreements(each)) print(`  ${each.name}: ${line}`);
}

function rowOf({ name, unequal, times }: CaseResult): string[] {
  const shown = TIMES.map((metric) => times.find((time) => time.metric === metric));
  const [wall] = shown as [TimeGap];
  const counts = unequal.length === 0 ? 'equal' : paint('red', 'UNEQUAL');
  return [name, counts, ms(wall.virtual.median), ms(wall.real.median), ...shown.map(spellGap)];
}

function spellGap(time: TimeGap | undefined): string {
  if (!time) return '';
  const text = `${time.gap < 0 ? '-' : '+'}${Math.abs(time.gap * 100).toFixed(1)}%`;
  return time.agrees ? text : paint('red', `${text} !`);
}

function disagreements({ unequal, times }: CaseResult): string[] {
  const spell = ({ median, min, max }: Spread): string => `${ms(median)} (${ms(min)} to ${ms(max)})`;
  const firstOfEach = unequal.filter(({ metric }, index) => metric !== unequal[index - 1]?.metric);
  return [
    ...firstOfEach.map(
      ({ metric, run, virtual, real }) => `${metric} in run ${run} is ${virtual} simulated, ${real} measured`,
    ),
    ...times
      .filter(({ agrees }) => !agrees)
      .map(
        ({ metric, virtual, real }) => `${metric} is ${spell(virtual)} simulated, ${spell(real)} measured`,
      ),
  ];
}

function ms(value: number): string {
  return formatValue(value, 'ms');
}
