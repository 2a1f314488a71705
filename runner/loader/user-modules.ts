// A user's scenario or client may be TypeScript, which tsx compiles. It is slow to start, so it waits for one.

type Import = (url: string) => Promise<Record<string, unknown>>;

let namespace: string | undefined;
let importer: Promise<Import> | undefined;

/** For the library: tsx then compiles only what we import, and the host's modules and stack traces stay. */
export function leaveHostAlone(): void {
  namespace = 'tidegauge';
}

export function userImporter(): Promise<Import> {
  importer ??= registerTsx();
  return importer;
}

async function registerTsx(): Promise<Import> {
  const esm = await import('tsx/esm/api');
  // A user's .ts file is CommonJS unless their package says otherwise.
  const commonJs = await import('tsx/cjs/api');
  if (!namespace) {
    esm.register();
    commonJs.register();
    return (url) => import(url);
  }
  const { sourceMapsEnabled } = process;
  const scoped = esm.register({ namespace, tsconfig: false });
  commonJs.register({ namespace });
  process.setSourceMapsEnabled(sourceMapsEnabled);
  return (url) => scoped.import(url, import.meta.url);
}
