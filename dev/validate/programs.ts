// The real programs. Each is looked for on PATH, unless an environment variable names it.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

const LONGEST_START_MS = 60_000;

interface Program {
  variable: string;
  command: string;
  /** With these arguments it prints its version. */
  version: string[];
  install: string;
}

function pythonPackage(name: string, release = name): Program {
  return {
    variable: 'TIDEGAUGE_PYTHON',
    command: 'python3',
    version: ['-c', `from importlib.metadata import version; print(version('${name}'))`],
    install: `python3 -m pip install ${release}, with Python 3.11 or later`,
  };
}

const PROGRAMS = {
  litellm: pythonPackage('litellm', 'litellm==1.82.6'),
  openai: pythonPackage('openai', 'openai==2.29.0'),
  anthropic: pythonPackage('anthropic', 'anthropic==1.4.0'),
  tenacity: pythonPackage('tenacity'),
  gguf: pythonPackage('gguf'),
  nginx: { variable: 'TIDEGAUGE_NGINX', command: 'nginx', version: ['-v'], install: 'apt install nginx' },
  haproxy: {
    variable: 'TIDEGAUGE_HAPROXY',
    command: 'haproxy',
    version: ['-v'],
    install: 'apt install haproxy',
  },
  'llama.cpp': {
    variable: 'TIDEGAUGE_LLAMA_SERVER',
    command: 'llama-server',
    version: ['--version'],
    install: 'micromamba install -c conda-forge "llama.cpp=*=cpu*"',
  },
} satisfies Record<string, Program>;
export type ProgramName = keyof typeof PROGRAMS;

export function commandFor(name: ProgramName): string {
  const { variable, command } = PROGRAMS[name];
  return process.env[variable] || command;
}

export function installedVersion(name: ProgramName): string | undefined {
  const { status, stdout, stderr } = spawnSync(commandFor(name), PROGRAMS[name].version, {
    encoding: 'utf8',
  });
  if (status !== 0) return undefined;
  return /(?:^|version:? (?:nginx\/)?)(\d[\d.]*(?: \(\w+\))?)/m.exec(stdout + stderr)?.[1] ?? 'unknown';
}

export function howToInstall(name: ProgramName): string {
  const { install, variable } = PROGRAMS[name];
  return `${name} was not found. Install it (${install}), or name its program in ${variable}.`;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server, waits until its /health answers, and gives the way to stop it. */
export async function startServer(
  name: ProgramName,
  args: string[],
  port: number,
): Promise<() => Promise<void>> {
  const child = spawn(commandFor(name), args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  child.stderr.on('data', (piece) => {
    said = (said + piece).slice(-500);
  });
  const closed = once(child, 'close');
  const stop = async (): Promise<void> => {
    child.kill();
    await closed;
  };
  for (const until = Date.now() + LONGEST_START_MS; child.exitCode === null && Date.now() < until; ) {
    const response = await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined);
    await response?.body?.cancel();
    if (response?.ok) return stop;
    await setTimeout(100);
  }
  await stop();
  throw new Error(`${name} did not start: ${said}`);
}
