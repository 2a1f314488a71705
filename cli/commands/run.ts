import { join } from 'node:path';
import type { Command } from 'commander';
import { PLAYGROUND_FILE } from '../../engine/results/manifest.ts';
import { LIMITS } from '../../engine/scenario/limits.ts';
import { parseSetting } from '../../engine/scenario/paths.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { allPassed, suiteBlocks, suiteJson } from '../../report/run/answer.ts';
import { type ClockChoice, USUAL_CLOCKS } from '../../runner/folder/new-manifest.ts';
import { newFolder } from '../../runner/folder/open.ts';
import { BUILT_IN_NAMES, findSource } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { refuseClashes, runSuite } from '../../runner/suite/suite.ts';
import { collect, durationMs, earlierResults, type FolderFlags, oneOf, wholeNumber } from '../arguments.ts';
import { EXIT, interruption, type JsonFlag, note, printJson, show } from '../output.ts';
import { TerminalProgress } from '../progress.ts';

interface Flags extends JsonFlag, FolderFlags, Pick<ClockChoice, 'clock' | 'realRuns'> {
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
    .option('--verbose', 'with several experiments: print the tables of each')
    .option('--no-figures', 'write the CSV files only')
    .option('--resume', 'do only the runs that --out lacks')
    .option('--force', 'replace the files that an earlier run wrote in --out');
}

export default async function run(names: string[], flags: Flags): Promise<number> {
  const earlier = earlierResults(flags);
  const choice = { ...flags, realUnderMs: flags.realUnder ?? USUAL_CLOCKS.realUnderMs };
  const plans = await plansOf(names, flags);
  refuseClashes(plans, choice);

  const dir = flags.out ?? (await newFolder('results', new Date()));
  const signal = interruption(
    `Interrupted. The runs that had finished are kept: repeat the command with ${flags.out ? '' : `--out ${dir} `}--resume.`,
  );
  const isBrief = plans.length > 1 && !flags.verbose && !flags.json;
  const progress = new TerminalProgress(isBrief);
  // The results are worded at once, so that their rows are freed before the figures need the memory.
  const { passed, json, text } = await runSuite(dir, plans, { ...choice, earlier, signal, progress })
    .finally(() => progress.stop())
    .then((suite) => ({
      passed: allPassed(suite),
      json: flags.json && suiteJson(suite),
      text: !flags.json && suiteBlocks(suite, isBrief),
    }));

  // It comes first, so that the page can link to it.
  if (flags.figures && names.length === 0) await addPlayground(dir, plans);
  const page = flags.figures ? await drawFigures(dir) : undefined;
  signal.throwIfAborted();
  if (text)
    show({ blocks: [...text.results, [...text.closing, `Results: ${dir}`, page && `Page: ${page}`]] });
  else printJson({ out: dir, page, ...json });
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
