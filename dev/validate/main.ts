// `npm run validate`: runs real programs on loopback, and prints our predictions beside what they did.

import { setMaxListeners } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { wholeNumber } from '../../cli/arguments.ts';
import { EXIT } from '../../cli/output.ts';
import { messageOf, suggest } from '../../lib/input/errors.ts';
import { toMarkdown } from '../../report/answer/markdown.ts';
import { toTerminal } from '../../report/answer/terminal.ts';
import { howToInstall, installedVersion } from './programs.ts';
import type { ValidationSession, ValidationSetup } from './setup.ts';
import { addToRecord, compare, type Measurements, readRecord, SETUPS } from './table.ts';

/** Python's libraries take seconds of processor time to import, so they should not all start together. */
const STAGGER_MS = 5000;
const NAMES = SETUPS.map(({ name }) => name);
const FAMILIES = [...new Set(NAMES.map((name) => name.split('-')[0] as string))];

interface Flags {
  atOnce: number;
  record?: boolean;
  recorded?: boolean;
  markdown?: boolean;
}

function addName(text: string, earlier: string[] = []): string[] {
  const named = NAMES.filter((name) => name === text || name.split('-')[0] === text);
  if (named.length === 0) throw new InvalidArgumentError(suggest(text, [...FAMILIES, ...NAMES]).trim());
  return [...earlier, ...named];
}

const command = new Command('npm run validate --')
  .argument('[names...]', `${FAMILIES.join(', ')}, or single set-ups (default: all)`, addName)
  .option('--at-once <n>', 'how many set-ups may overlap', wholeNumber(1, 100), 6)
  .option('--record', 'save the measured figures, to which the tests hold the models')
  .option('--recorded', 'start no program, and use the saved figures')
  .option('--markdown', 'print the table as Markdown')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.badInput))
  .parse();
const flags = command.opts<Flags>();
const [names = []] = command.processedArgs as string[][];
const chosen = SETUPS.filter(({ name }) => names.length === 0 || names.includes(name));

const measurements = flags.recorded
  ? Object.fromEntries(
      Object.entries(readRecord()).filter(([name]) => chosen.some((each) => each.name === name)),
    )
  : await measureAll(chosen);
if (flags.record) addToRecord(measurements);
const table = await compare(measurements);
const missing = table.rows.filter((row) => row.at(-1)).length;
const answer = {
  blocks: [[table]],
  verdict: `Predicted / measured. ${table.rows.length} of ${chosen.length} set-ups have figures, and ${missing} of those have a miss.`,
};
console.log(flags.markdown ? toMarkdown(answer) : toTerminal(answer, false));

async function measureAll(setups: ValidationSetup[]): Promise<Measurements> {
  const programs = new Set(setups.flatMap(({ needs }) => needs));
  const versions = new Map([...programs].map((program) => [program, installedVersion(program)]));
  for (const [program, version] of versions) if (!version) console.error(howToInstall(program));
  const ready = setups.filter(({ needs }) => needs.every((program) => versions.get(program)));
  const skipped = setups.filter((setup) => !ready.includes(setup));
  if (skipped.length > 0) console.error(`Skipped: ${skipped.map(({ name }) => name).join(', ')}.`);

  const interrupt = new AbortController();
  setMaxListeners(0, interrupt.signal);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort());
  const session: ValidationSession = {
    scratch: mkdtempSync(join(tmpdir(), 'tidegauge-validate-')),
    signal: interrupt.signal,
  };
  const measured: Measurements = {};

  async function workThrough(queue: ValidationSetup[]): Promise<void> {
    for (let setup = queue.shift(); setup && !session.signal.aborted; setup = queue.shift()) {
      console.error(`Running ${setup.name}`);
      try {
        const used = setup.needs.map((program) => `${program} ${versions.get(program)}`).join(', ');
        measured[setup.name] = { versions: used, ...(await setup.measure(session)) };
      } catch (error) {
        if (!session.signal.aborted) console.error(`${setup.name} failed: ${messageOf(error)}`);
        process.exitCode = EXIT.badInput;
      }
    }
  }

  const overlapping = ready.filter(({ runsAlone }) => !runsAlone);
  const lanes = Array.from({ length: Math.min(flags.atOnce, overlapping.length) }, (_, lane) =>
    setTimeout(lane * STAGGER_MS, undefined, { signal: session.signal }).then(
      () => workThrough(overlapping),
      () => {},
    ),
  );
  await Promise.all(lanes);
  await workThrough(ready.filter(({ runsAlone }) => runsAlone));
  rmSync(session.scratch, { recursive: true, force: true });
  if (session.signal.aborted) process.exitCode = EXIT.interrupted;
  return measured;
}
