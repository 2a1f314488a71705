// The package ships its TypeScript as it is, since a build script would break installing from a git URL.
// So an entry point is bundled when it is first used, and again whenever one of its sources has changed.
// Node imports the bundle with no loader hook, which leaves a host program's modules alone.

import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { cacheFolder, hash, store } from './cache.js';

/** Imports one of our TypeScript files, given by its URL. Two entry points share no module. */
export async function load(url) {
  const entry = fileURLToPath(url);
  const folder = join(cacheFolder(), hash(entry));
  let main = currentBundle(folder);
  if (!main) {
    const { bundle } = await import('./bundle.js');
    const { files, record } = await bundle(entry, folder);
    store(folder, [...files, ['record.json', JSON.stringify(record)]]);
    main = record.main;
  }
  return import(pathToFileURL(join(folder, main)).href);
}

/** Contents are compared, because a file's time can stay the same through an edit. */
function currentBundle(folder) {
  try {
    const { main, outputs, sources, packages } = JSON.parse(
      readFileSync(join(folder, 'record.json'), 'utf8'),
    );
    const isCurrent =
      outputs.every((name) => existsSync(join(folder, name))) &&
      Object.entries(sources).every(([file, digest]) => hash(readFileSync(file)) === digest) &&
      Object.entries(packages).every(([name, url]) => import.meta.resolve(name) === url);
    // A folder that is in use must not look old enough to remove.
    utimesSync(folder, new Date(), new Date());
    return isCurrent ? main : undefined;
  } catch {
    return undefined;
  }
}
