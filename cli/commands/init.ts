import type { Command } from 'commander';
import { writeStarter } from '../../runner/scenario/starter.ts';
import { type JsonFlag, print, printJson } from '../output.ts';

export function declareFlags(command: Command): void {
  command.option('--from <name>', 'write a built-in experiment in place of the starter');
}

export default async function init(
  name: string | undefined,
  flags: JsonFlag & { from?: string },
): Promise<void> {
  const file = await writeStarter(name ?? 'scenario.yaml', flags.from);
  if (flags.json) printJson({ file });
  else print(`Wrote ${file}. Edit it, or run it as it is: tidegauge run ${file}`);
}
