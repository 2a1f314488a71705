import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build, transform } from 'esbuild';
import { hash } from './cache.js';

/** Every thread needs it, and Node takes long over its many files. Other packages load from where they are. */
const BUNDLED_PACKAGE = 'zod';
/** No tsconfig.json is published, and that of a project around us must not apply. */
const LANGUAGE = { target: 'node20.19', tsconfigRaw: {} };

/**
 * The files to put in `folder`, named by their content, and a record of all that they were made from.
 * What is behind an `import()` is a file of its own, so it is still loaded only when used.
 */
export async function bundle(entry, folder) {
  const sources = {};
  const packages = {};
  function read(file) {
    const bytes = readFileSync(file);
    sources[file] = hash(bytes);
    return bytes.toString();
  }
  function setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[@\w]/ }, ({ path, kind }) => {
      if (kind === 'entry-point' || isBuiltin(path)) return undefined;
      const url = import.meta.resolve(path);
      packages[path] = url;
      return path === BUNDLED_PACKAGE
        ? { path: fileURLToPath(url), sideEffects: false }
        : { path: url, external: true };
    });
    onLoad({ filter: /./ }, async ({ path }) => ({
      contents: await withOwnLocation(read(path), path),
      loader: 'default',
    }));
  }

  // A change to these settings outdates a bundle too.
  read(fileURLToPath(import.meta.url));
  const { outputFiles, metafile } = await build({
    ...LANGUAGE,
    entryPoints: [entry],
    absWorkingDir: dirname(entry),
    outdir: folder,
    entryNames: '[name]-[hash]',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    write: false,
    logLevel: 'silent',
    plugins: [{ name: 'tidegauge', setup }],
  });
  const [main] = Object.entries(metafile.outputs).find(
    ([, { entryPoint }]) => entryPoint && resolve(dirname(entry), entryPoint) === entry,
  );
  const files = outputFiles.map(({ path, contents }) => [basename(path), contents]);
  return { files, record: { main: basename(main), outputs: files.map(([name]) => name), sources, packages } };
}

/** Keeps `import.meta.url` pointing at the source, which is where its assets are. */
async function withOwnLocation(source, file) {
  if (!file.endsWith('.ts') || !source.includes('import.meta')) return source;
  const { code } = await transform(source, {
    ...LANGUAGE,
    loader: 'ts',
    sourcefile: basename(file),
    sourcemap: 'inline',
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(file).href) },
  });
  return code;
}
