// `npm run bench`. Each benchmark has a process of its own, so that none inherits another's heap or compiled code.

import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { oneOf, wholeNumber } from '../../cli/arguments.ts';
import { EXIT, type JsonFlag, note, print, printJson, show, warn } from '../../cli/output.ts';
import { withTerminal } from '../../cli/terminal.ts';
import { messageOf } from '../../lib/input/errors.ts';
import { styled, type TextTable } from '../../report/answer/answer.ts';
import { type JudgedReading, judge, type Result, type Setup, spell } from './tools/benchmark.ts';
import { callOf, finish } from './tools/processes.ts';

const FOLDER = new URL('./benchmarks/', import.meta.url);
const NAMES = readdirSync(FOLDER).map((file) => basename(file, '.ts'));

/** npm runs a script in the package's folder, not the user's. */
const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? '', path);

const command = new Command('npm run bench --')
  .argument('[names...]', `${NAMES.join(', ')} (default: all)`, (text, earlier: string[] = []) => [
    ...earlier,
    oneOf(...NAMES)(text),
  ])
  .option('--trace <file>', 'a recorded hour of requests (default: a generated one)', asTyped)
  .option('--rounds <n>', "(default: each benchmark's own)", wholeNumber(1, 100))
  .option('--json', 'make stdout one JSON document')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.badInput))
  .parse();
const { json, ...flags } = command.opts<JsonFlag & Omit<Setup, 'scratch'>>();
const [chosen = []] = command.processedArgs as string[][];

const root = mkdtempSync(join(tmpdir(), 'tidegauge-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(EXIT.interrupted));

await withTerminal(
  {
    out: (text) => process.stdout.write(text),
    err: (text) => process.stderr.write(text),
    hasColour: process.stdout.isTTY && !process.env.NO_COLOR,
    onSignal: (name, handle) => process.on(name, handle),
  },
  runChosen,
);

async function runChosen(): Promise<void> {
  const [load = 0] = loadavg();
  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`;
  if (load > cpus().length / 2)
    warn(`the load average is ${load.toFixed(1)}, so these times will be too long.`);
  if (!json) print(`${machine}\n`);

  const benchmarks = [];
  for (const name of chosen.length > 0 ? chosen : NAMES) {
    try {
      const setup: Setup = { ...flags, scratch: mkdtempSync(join(root, name)) };
      const { stdout } = await finish(callOf(new URL(`${name}.ts`, FOLDER), setup));
      const { work, readings }: Result = JSON.parse(stdout);
      const verdicts = readings.map(judge);
      benchmarks.push({ name, work, readings: verdicts });
      if (verdicts.some(({ met }) => met === false)) process.exitCode ||= EXIT.failed;
      if (json) continue;
      show({ blocks: [[{ heading: [styled('strong', name), `: ${work}`] }, tableOf(verdicts)]] });
      print('');
    } catch (error) {
      note(`error: ${name}: ${messageOf(error)}`);
      process.exitCode = EXIT.badInput;
    }
  }
  if (json) printJson({ machine, load, benchmarks });
}

function tableOf(verdicts: JudgedReading[]): TextTable {
  return {
    head: ['', 'median', 'range', 'rounds', 'target', ''],
    rows: verdicts.map(({ label, unit, rounds, median, min, max, target, met }) => [
      label,
      spell(median, unit),
      rounds > 1 ? `${spell(min, unit)} to ${spell(max, unit)}` : '',
      String(rounds),
      target ? ('min' in target ? `≥ ${spell(target.min, unit)}` : `≤ ${spell(target.max, unit)}`) : '',
      target ? (met ? styled('fine', 'met') : styled('failing', 'MISSED')) : '',
    ]),
  };
}
