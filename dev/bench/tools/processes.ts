// Work that needs a process to itself: for its peak memory, for a cold start, or to be a server.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';

export const TIDEGAUGE = fileURLToPath(new URL('../../../cli/tidegauge.js', import.meta.url));
const PEAK_MEMORY = new URL('./peak-memory.js', import.meta.url).href;
const CALL = fileURLToPath(new URL('./call.js', import.meta.url));

const children = new Set<ChildProcess>();
process.on('exit', stopChildren);

export function stopChildren(): void {
  for (const child of children) child.kill();
}

function start(args: string[]): ChildProcess {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  children.add(child);
  return child.on('exit', () => children.delete(child));
}

/** Node's arguments for calling a module's default export and printing the result as JSON. */
export function callOf(module: URL, argument: unknown): string[] {
  return [CALL, module.href, JSON.stringify(argument)];
}

/** Runs Node to its end, which must be a good one. */
export async function finish(args: string[]): Promise<{ stdout: string; ms: number; peakMb: number }> {
  const startedAt = performance.now();
  const child = start(['--import', PEAK_MEMORY, ...args]);
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [[status], [stdout = '', stderr, peakKib]] = await Promise.all([once(child, 'close'), outputs]);
  if (status !== 0) throw new Error(`node ${args.join(' ')} exited with ${status}:\n${stderr}`);
  return { stdout, ms: performance.now() - startedAt, peakMb: (Number(peakKib) * 1024) / 1e6 };
}

/** `tidegauge run`, whole, with its results in `out`. */
export async function runCommand(out: string, ...args: string[]): ReturnType<typeof finish> {
  // With --force, removing the last round's results would be timed too.
  await rm(out, { recursive: true, force: true });
  return finish([TIDEGAUGE, 'run', ...args, '--out', out]);
}

/** Starts a server whose first line names its URL. It lives as long as this process. */
export async function startServer(args: string[]): Promise<URL> {
  const child = start(args);
  const complaints = text(child.stderr as Readable);
  for await (const line of createInterface(child.stdout as Readable)) {
    return new URL(line.replace('listening on ', ''));
  }
  throw new Error(`node ${args.join(' ')} did not start:\n${await complaints}`);
}

export async function saveScenario(
  dir: string,
  name: string,
  scenario: Partial<ScenarioInput>,
): Promise<string> {
  const file = join(dir, `${name}.json`);
  await writeFile(file, JSON.stringify(scenario));
  return file;
}

export async function startServe(dir: string, provider: ScenarioInput['provider']): Promise<URL> {
  return startServer([TIDEGAUGE, 'serve', await saveScenario(dir, 'served', { provider }), '--port', '0']);
}
