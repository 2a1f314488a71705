// A limiter or a counter at a module's top level must not carry over from run to run, or the figures would
// depend on which runs shared a thread. So the user's own files are evaluated again for each run.

import { once } from 'node:events';
import Module, { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { userImporter } from '../loader/user-modules.ts';

/** Loaded once: installed packages, and the library where it is linked or checked out. */
const SHARED = ['/node_modules/', new URL('../../index.js', import.meta.url).href];
const { cache } = createRequire(import.meta.url);
let copies = 0;
/** CommonJS has one cache for all, so imports take turns. */
let turn: Promise<unknown> = Promise.resolve();

export function freshImport(file: string): Promise<Record<string, unknown>> {
  const imported = turn.then(() => importCopy(file));
  turn = imported.catch(() => {});
  return imported;
}

/** For when an import will never finish. */
export function stopWaitingForImports(): void {
  turn = Promise.resolve();
}

async function importCopy(file: string): Promise<Record<string, unknown>> {
  const importFile = await userImporter();
  if (copies++ === 0) await registerCopyHook();
  const before = new Set(Object.keys(cache));
  // With nothing left to wait for, Node would exit without a word.
  const over = new AbortController();
  const stuck = once(process, 'beforeExit', over).then(() => {
    throw new Error('it awaits something at its top level that never comes.');
  });
  try {
    return await Promise.race([importFile(`${pathToFileURL(file).href}?tidegauge-copy=${copies}`), stuck]);
  } finally {
    over.abort();
    for (const key of Object.keys(cache)) {
      if (!before.has(key) && !SHARED.some((part) => pathToFileURL(key).href.includes(part)))
        delete cache[key];
    }
  }
}

/** Node 26 deprecates `register`. Its successor is missing from Node 20, and unfinished in early 22 and 24. */
async function registerCopyHook(): Promise<void> {
  const url = new URL('./copy-hook.js', import.meta.url).href;
  if (Number.parseInt(process.versions.node, 10) < 26) return Module.register(url, { data: SHARED });
  const { initialize, resolveSync } = await import(url);
  initialize(SHARED);
  Reflect.get(Module, 'registerHooks')({ resolve: resolveSync });
}
