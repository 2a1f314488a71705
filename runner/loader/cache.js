// Where bundles are kept. They are run as code, so it must be a place that no other user can write to.

import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const KEPT_MS = 7 * 24 * 3600 * 1000;
const WRITABLE_BY_ALL = 0o002;
/** Worker threads inherit the choice under this key. */
const CHOICE = 'tidegauge-cache';

export function hash(content) {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

/** The user's cache or, where that cannot be written or trusted, a folder that lasts as long as the process. */
export function cacheFolder() {
  if (!getEnvironmentData(CHOICE)) setEnvironmentData(CHOICE, usersCache() ?? temporaryFolder());
  return getEnvironmentData(CHOICE);
}

function usersCache() {
  try {
    const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
    const folder = join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'tidegauge');
    if (!isPrivate(folder)) return undefined;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.accessSync(folder, fs.constants.W_OK);
    const real = fs.realpathSync(folder);
    return isPrivate(real) ? real : undefined;
  } catch {
    return undefined;
  }
}

/** Whoever can write to a folder above could swap the cache. Windows has no such modes to read. */
function isPrivate(path) {
  if (!process.getuid) return true;
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats && (stats.mode & WRITABLE_BY_ALL || ![0, process.getuid()].includes(stats.uid))) return false;
  return path === dirname(path) || isPrivate(dirname(path));
}

function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tidegauge-code-')));
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Each file appears whole, and in order, so processes that start together need no lock. */
export function store(folder, files) {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, content] of files) {
    const draft = join(folder, randomUUID());
    fs.writeFileSync(draft, content, { mode: 0o600 });
    fs.renameSync(draft, join(folder, name));
  }
  // An outdated file is not removed at once, because a running process may yet import it.
  removeOld(folder);
  removeOld(dirname(folder));
}

function removeOld(folder) {
  for (const name of fs.readdirSync(folder)) {
    const path = join(folder, name);
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.atimeMs > KEPT_MS && Date.now() - stats.mtimeMs > KEPT_MS) {
      fs.rmSync(path, { recursive: true, force: true });
    }
  }
}
