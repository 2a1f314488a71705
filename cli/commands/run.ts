import { join } from 'node:path';
import type { Command } from 'commander';
import { PLAYGROUND_FILE } from '../../engine/results/manifest.ts';
import { LIMITS } from '../../engine/scenario/limits.ts';
import { parseSetting } from '../../engine/scenario/paths.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import {
  allPassed,
  answerEach,
  earlyWarnings,
  experimentsJson,
  suiteAnswer,
} from '../../report/run/answer.ts';
import { type ClockChoice, USUAL_CLOCKS } from '../../runner/folder/new-manifest.ts';
import { newFolder } from '../../runner/folder/open.ts';
import { BUILT_IN_NAMES, findSource } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { refuseClashes, runSuite } from '../../runner/suite/suite.ts';
import { collect, durationMs, earlierResults, type FolderFlags, oneOf, wholeNumber } from '../arguments.ts';
import {
  deliver,
  EXIT,
  type FormatFlags,
  interruption,
  note,
  print,
  refuseTwoFormats,
  warn,
} from '../output.ts';
import { TerminalProgress } from '../progress.ts';

interface Flags extends FormatFlags, FolderFlags, Pick<ClockChoice, 'clock' | 'realRuns'> {
  runs?: number;
  realUnder?: number;
  figures: boolean;
  verbose?: boolean;
}

export function declareFlags(command: Command): void {
  command
    .option('--out <dir>', 'the result folder (default: a new one under results/)')
    .option('--runs <n>', "runs of each arm (default: the scenario's, or 30)", wholeNumber(1, LIMITS.runs))
    .option('--seed <n>', "(default: the scenario's, or 1)", wholeNumber(0))
    .option('--clock <clock>', 'virtual, real or both', oneOf('virtual', 'real', 'both'), 'virtual')
    .option('--real-runs <n>', 'with --clock both: real runs of each arm', wholeNumber(1, LIMITS.runs), 3)
    .option(
      '--real-under <duration>',
      'with --clock both: only arms that take less (default: 15s)',
      durationMs,
    )
    .option('--set <path=value>', 'change a scenario key, or replace its sweep; repeatable', collect)
    .option('--workers <n>', 'threads for virtual runs (default: one a core, at most 8)', wholeNumber(1, 64))
    .option('--verbose', 'add the intervals, the differences, every expectation and every claim')
    .option('--markdown', 'print Markdown, for a pull request or a job summary')
    .option('--no-figures', 'write the CSV files only')
    .option('--resume', 'do only the runs that --out lacks')
    .option('--force', 'replace the files that an earlier run wrote in --out');
}

export default async function run(names: string[], flags: Flags): Promise<number> {
  refuseTwoFormats(flags);
  const earlier = earlierResults(flags);
  const choice = { ...flags, realUnderMs: flags.realUnder ?? USUAL_CLOCKS.realUnderMs };
  const plans = await plansOf(names, flags);
  refuseClashes(plans, choice);

  const dir = flags.out ?? (await newFolder('results', new Date()));
  const signal = interruption(
    `Interrupted. The runs that had finished are kept: repeat the command with ${flags.out ? '' : `--out ${dir} `}--resume.`,
  );
  const detail = flags.verbose ? 'full' : 'brief';
  const early = plans.length === 1 ? earlyWarnings(plans[0] as Plan) : [];
  for (const warning of early) warn(warning, true);
  const progress = new TerminalProgress(plans.length > 1 && !flags.verbose && !flags.json);
  // The results are worded at once, so that their rows are freed before the figures need the memory.
  const { passed, answer, fields } = await runSuite(dir, plans, { ...choice, earlier, signal, progress })
    .finally(() => progress.stop())
    .then((suite) => {
      const { results, overhead } = suite;
      const [all, passed] = [answerEach(results, detail), allPassed(suite)];
      const fields = flags.json && { overhead, passed, experiments: experimentsJson(all) };
      return { passed, answer: suiteAnswer(all, detail, overhead), fields };
    });

  // It comes first, so that the page can link to it.
  if (flags.figures && names.length === 0) await addPlayground(dir, plans);
  const page = flags.figures ? await drawFigures(dir) : undefined;
  signal.throwIfAborted();
  deliver(answer, flags, { out: dir, page, ...fields }, early);
  if (!flags.json && !flags.markdown) print(page ? `Results: ${dir}\nPage: ${page}` : `Results: ${dir}`);
  return passed ? EXIT.fine : EXIT.failed;
}

async function plansOf(names: string[], { runs, seed, set = [], clock }: Flags): Promise<Plan[]> {
  const overrides = { runs, seed, settings: set.map(parseSetting) };
  const plans: Plan[] = [];
  for (const name of names.length > 0 ? names : BUILT_IN_NAMES) {
    const plan = await loadPlan(await findSource(name), overrides);
    if (names.length === 0 && clock === 'real' && plan.scenario.virtualOnly) {
      note(`${name} is left out: it runs on the virtual clock only.`);
    } else plans.push(plan);
  }
  return plans;
}

async function addPlayground(dir: string, plans: Plan[]): Promise<void> {
  const { writePlayground } = await import('../../report/playground/write.ts');
  const sources = plans.map(({ source }) => source);
  await writePlayground(join(dir, PLAYGROUND_FILE), sources, 'en');
}

async function drawFigures(dir: string): Promise<string> {
  note('Drawing the figures.');
  const { writeReport } = await import('../../report/report.ts');
  return (await writeReport(dir, 'en')).page;
}
