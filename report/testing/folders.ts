import { join } from 'node:path';
import { scratch, tidegauge } from '../../cli/testing/command.ts';

/** Runs the real command without figures. A scenario is a built-in one's name, or an object. */
export async function resultsOf(scenarios, flags = []) {
  const files = scenarios.map((each) => (typeof each === 'string' ? undefined : `${each.name}.json`));
  const cwd = scratch(
    Object.fromEntries(
      files.flatMap((file, index) => (file ? [[file, JSON.stringify(scenarios[index])]] : [])),
    ),
  );
  const names = scenarios.map((each, index) => files[index] ?? each);
  const { status, stderr } = await tidegauge(
    ['run', ...names, '--out', 'out', '--no-figures', '--workers', '1', ...flags],
    { cwd },
  );
  if (status !== 0) throw new Error(stderr);
  return join(cwd, 'out');
}
