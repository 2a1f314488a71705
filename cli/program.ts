// From arguments to an exit status. Only the file of the command that is named is loaded.

import { Command, CommanderError } from 'commander';
import { suggest } from '../lib/input/errors.ts';
import { PACKAGE } from '../runner/package.ts';
import { describeFailure, EXIT, Interrupted, note } from './output.ts';
import { type Terminal, terminal, withTerminal } from './terminal.ts';

interface CommandFile {
  /** Every command has `--json` already. */
  declareFlags?(command: Command): void;
  /** Takes the operands, the flags and the arguments as typed. Gives the exit status, unless that is always 0. */
  default(...inputs: unknown[]): Promise<number> | Promise<void> | void;
}

const COMMANDS: [usage: string, description: string, load: () => Promise<CommandFile>][] = [
  ['list', 'name the built-in experiments, each with its question', () => import('./commands/list.ts')],
  [
    'run [experiments...]',
    'run built-in experiments or scenario files; with none named, all built-in ones',
    () => import('./commands/run.ts'),
  ],
  [
    'init [file]',
    'write a commented starter scenario (default: scenario.yaml)',
    () => import('./commands/init.ts'),
  ],
  [
    'fit <logs...>',
    'write a scenario whose mock behaves like the provider in a log, and check it',
    () => import('./commands/fit.ts'),
  ],
  [
    'tune <file>',
    "search for the settings that best meet a scenario's expectations",
    () => import('./commands/tune.ts'),
  ],
  [
    'stress <file>',
    'find how much trouble each arm survives, and what breaks it',
    () => import('./commands/stress.ts'),
  ],
  [
    'compare <base-dir> <new-dir>',
    'compare two result folders; exit 1 on a regression',
    () => import('./commands/compare.ts'),
  ],
  [
    'report <dir>',
    'redraw the figures and the page from the CSV files',
    () => import('./commands/report.ts'),
  ],
  [
    'playground [experiments...]',
    'write one HTML file in which to play with experiments; with none named, the built-in ones',
    () => import('./commands/playground.ts'),
  ],
  [
    'explain <dir> <experiment>',
    "replay one run and show one job's attempts",
    () => import('./commands/explain.ts'),
  ],
  [
    'serve [file]',
    "serve the mock over HTTP, with the file's provider block or the chapter's settings",
    () => import('./commands/serve.ts'),
  ],
  [
    'probe <client...>',
    'put a client through the hostile cases: builtin, openai, anthropic, ai, a module, or -- COMMAND',
    () => import('./commands/probe.ts'),
  ],
  [
    'measure <file>',
    "send a scenario's workload to a real endpoint, and hold the prediction against it",
    () => import('./commands/measure.ts'),
  ],
  [
    'calibrate',
    'measure this machine and hold the two clocks against each other',
    () => import('./commands/calibrate.ts'),
  ],
];

export function runCommand(args: string[], given: Terminal): Promise<number> {
  return withTerminal(given, () => dispatch(args).catch(reportFailure));
}

async function dispatch(args: string[]): Promise<number> {
  const program = new Command('tidegauge')
    .description('Measures how LLM API clients behave when the provider misbehaves.')
    .version(PACKAGE.version)
    .showSuggestionAfterError()
    .exitOverride();
  let status = EXIT.fine;
  const named = args.find((word) => word !== 'help' && word !== '--');
  for (const [usage, description, load] of COMMANDS) {
    const command = program.command(usage).description(description);
    command.option('--json', 'make stdout one JSON document');
    if (command.name() !== named) continue;
    const file = await load();
    file.declareFlags?.(command);
    command.action(async () => {
      status = (await file.default(...command.processedArgs, command.opts(), args)) ?? EXIT.fine;
    });
  }
  for (const command of [program, ...program.commands]) directOutput(command);
  await program.parseAsync(args, { from: 'user' });
  return status;
}

function directOutput(command: Command): void {
  const flags = command.options.flatMap((option) => option.long ?? []);
  const commands = command.commands.map((each) => each.name());
  command.configureOutput({
    writeOut: terminal().out,
    writeErr: terminal().err,
    // Commander names a valid flag or command only when the typed one is very close to it.
    outputError(message) {
      const [, kind, typed = ''] = /^error: unknown (option|command) '(.*)'\n$/.exec(message) ?? [];
      note(message.trim() + (kind ? `.${suggest(typed, kind === 'option' ? flags : commands)}` : ''));
    },
  });
}

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
  const wasInterrupted = error instanceof Interrupted;
  note(wasInterrupted ? error.message : describeFailure(error));
  return wasInterrupted ? EXIT.interrupted : EXIT.badInput;
}
