// The whole command line. Each command's code is loaded only when it is used.

import { Command } from 'commander';
import { LIMITS } from '../engine/scenario/limits.ts';
import { PACKAGE } from '../runner/package.ts';
import { collect, durationMs, oneOf, share, wholeNumber, worstOr } from './arguments.ts';

export const program: Command = new Command('tidegauge')
  .description('Measures how LLM API clients behave when the provider misbehaves.')
  .version(PACKAGE.version)
  .showSuggestionAfterError()
  .exitOverride();

function command(usage: string, description: string): Command {
  return program.command(usage).description(description).option('--json', 'make stdout one JSON document');
}

command('list', 'name the built-in experiments, each with its question').action(async (flags) =>
  (await import('./commands/list.ts')).list(flags),
);

command(
  'run [experiments...]',
  'run built-in experiments or scenario files; with none named, all built-in ones',
)
  .option('--out <dir>', 'the result folder (default: a new one under results/)')
  .option('--runs <n>', "runs of each arm (default: the scenario's, or 30)", wholeNumber(1, LIMITS.runs))
  .option('--seed <n>', "(default: the scenario's, or 1)", wholeNumber(0))
  .option('--clock <clock>', 'virtual, real or both', oneOf('virtual', 'real', 'both'), 'virtual')
  .option('--real-runs <n>', 'with --clock both: real runs of each arm', wholeNumber(1, LIMITS.runs), 3)
  .option('--real-under <duration>', 'with --clock both: only arms that take less (default: 15s)', durationMs)
  .option('--set <path=value>', 'change a scenario key, or replace its sweep; repeatable', collect)
  .option('--workers <n>', 'threads for virtual runs (default: one a core, at most 8)', wholeNumber(1, 64))
  .option('--no-figures', 'write the CSV files only')
  .option('--resume', 'do only the runs that --out lacks')
  .option('--force', 'replace the files that an earlier run wrote in --out')
  .action(async (names, flags) => (await import('./commands/run.ts')).run(names, flags));

command('init [file]', 'write a commented starter scenario (default: scenario.yaml)').action(
  async (file, flags) => (await import('./commands/init.ts')).init(file, flags),
);

command('compare <base-dir> <new-dir>', 'compare two result folders; exit 1 on a regression')
  .option('--threshold <share>', 'the smallest change for the worse that fails (default: 5%)', share)
  .option('--metric <name>', 'judge only this metric; repeatable', collect)
  .option('--markdown', 'print Markdown, for a pull request')
  .action(async (base, next, flags) => (await import('./commands/compare.ts')).compare(base, next, flags));

command('report <dir>', 'redraw the figures and the page from the CSV files')
  .option('--lang <language>', 'en or ar', oneOf('en', 'ar'), 'en')
  .action(async (dir, flags) => (await import('./commands/report.ts')).report(dir, flags));

command('explain <dir> <experiment>', "replay one run and show one job's attempts")
  .option('--arm <name>', '(default: the first)')
  .option('--run <n>', '(default: the median run)', wholeNumber(1))
  .option('--job <n|worst>', 'a job, counted from 1, or the slowest', worstOr(wholeNumber(1)), 'worst')
  .option('--at <path=value>', 'the sweep point (default: the first); repeatable', collect)
  .action(async (dir, name, flags) => (await import('./commands/explain.ts')).explain(dir, name, flags));

command('serve [file]', "serve the mock over HTTP, with the file's provider block or the chapter's settings")
  .option('--port <n>', '0 picks a free one', wholeNumber(0, 65_535), 8787)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .action(async (file, flags) => (await import('./commands/serve.ts')).serve(file, flags));

command(
  'probe <client...>',
  'put a client through the hostile cases: builtin, openai, anthropic, ai, a module, or -- COMMAND',
)
  .option('--case <name>', 'only this case; repeatable', collect)
  .option('--deadline <duration>', 'how long a client may take over one case', durationMs)
  .action(async (words, flags) => (await import('./commands/probe.ts')).probe(words, flags));

command('calibrate', 'measure this machine and hold the two clocks against each other')
  .option('--runs <n>', 'real runs of each scenario', wholeNumber(1, 100))
  .action(async (flags) => (await import('./commands/calibrate.ts')).calibrate(flags));
