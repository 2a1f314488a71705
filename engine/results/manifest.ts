import * as z from 'zod';
import { claim } from './claim.ts';
import { figure } from './figure.ts';
import { inLanguages } from './local-text.ts';
import { type Warning, warning } from './manifest-warnings.ts';
import { sweepPoint, sweptValue } from './point.ts';
import { premise } from './premise.ts';

/** Each version only adds keys and kinds to the one before, so one schema reads them all. */
export const FORMAT_VERSION = 3;
export const MANIFEST_FILE = 'manifest.json';
export const CLAIMS_FILE = 'claims.csv';
export const PAGE_FILES = { en: 'index.html', ar: 'index.ar.html' };
export const PLAYGROUND_FILE = 'playground.html';
const RESERVED = [MANIFEST_FILE, CLAIMS_FILE, ...Object.values(PAGE_FILES)];

/** It names a subfolder, so it cannot be allowed to lead anywhere else. */
export const experimentName = z
  .string()
  .max(100)
  .regex(
    /^[^./\\<>:"|?*\p{Cc}][^/\\<>:"|?*\p{Cc}]*$/u,
    'names a results subfolder, so it cannot be empty, start with a dot or contain any of / \\ < > : " | ? *',
  )
  .refine(
    (name) => !RESERVED.some((file) => name.toLowerCase().startsWith(file)),
    'is the name of a result file',
  );

const experiment = z.object({
  name: experimentName,
  /** `partial` has tables, but real runs are still due. */
  status: z.enum(['waiting', 'partial', 'finished']),
  /** The scenario file as it was named, and its folder as seen from the result folder. Built-ins have none. */
  source: z.object({ file: z.string(), directory: z.string() }).optional(),
  /** The arguments of `run` that repeat this experiment alone. */
  arguments: z.array(z.string()),
  /** SHA-256 of each trace and client module, by the path that the scenario gives. */
  inputs: z.record(z.string(), z.string()),
  /** The provider's limits for each sweep point and arm. */
  limits: z.array(
    z.object({
      point: sweepPoint,
      arm: z.string(),
      concurrency: z.number().optional(),
      rpm: z.number().optional(),
      tpm: z.number().optional(),
    }),
  ),
  warnings: z.array(warning),
  /** What the scenario states or implies that its figures rest on. */
  restsOn: z.array(premise).optional(),
  /** With every default filled in. Only the keys that readers of the folder need are checked here. */
  scenario: z.looseObject({
    question: inLanguages(z.string()).optional(),
    caveat: inLanguages(z.string()).optional(),
    virtualOnly: inLanguages(z.string()).optional(),
    runs: z.int(),
    seed: z.int(),
    warmup: z.union([z.number(), z.string()]).optional(),
    arms: z.record(z.string(), z.record(z.string(), z.unknown())),
    sweep: z.record(z.string(), z.array(sweptValue)),
    claims: z.array(claim),
    figures: z.array(figure),
  }),
});
export type ExperimentRecord = z.output<typeof experiment>;

export function classNamesOf({ scenario }: ExperimentRecord): string[] {
  return Object.keys(Object(scenario.workload).classes ?? {});
}

/** A built-in experiment overloads its provider and splits its runs on purpose, so only some warnings count there. */
export function needsSaying({ source, arguments: given }: ExperimentRecord, { kind }: Warning): boolean {
  return source !== undefined || given.includes('--set') || ['few-runs', 'no-jobs', 'lag'].includes(kind);
}

export const manifestSchema = z.object({
  formatVersion: z.literal([1, 2, FORMAT_VERSION]),
  package: z.object({ name: z.string(), version: z.string() }),
  node: z.string(),
  machine: z.object({ platform: z.string(), arch: z.string(), cpu: z.string(), cores: z.number() }),
  /** The first experiment's. Each scenario states its own. */
  seed: z.int(),
  clock: z.enum(['virtual', 'real', 'both']),
  /** For `both`: how many real runs, of the arms that take under how long. */
  realRuns: z.int(),
  realUnderMs: z.number(),
  /** What the harness and loopback add to one call, measured before the real runs. */
  overhead: z.object({ medianMs: z.number(), p99Ms: z.number(), calls: z.int() }).optional(),
  finished: z.boolean(),
  experiments: z.array(experiment),
});
export type Manifest = z.output<typeof manifestSchema>;

/** What `report` and `compare` say of a folder whose run was cut short. */
export function unfinishedNotice(dir: string, { finished, experiments }: Manifest): string | undefined {
  if (finished) return undefined;
  const names = experiments.filter(({ status }) => status !== 'finished').map(({ name }) => name);
  const lacking = names.length > 0 ? `: runs are missing for ${names.join(', ')}` : '';
  return `${dir} is unfinished${lacking}. Repeat its run command with --resume.`;
}
