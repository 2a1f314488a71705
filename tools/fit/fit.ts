// From a log to a scenario and its check. Nothing is written until all of it has been worked out.

import { mkdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, relative, sep } from 'node:path';
import { formatNumber } from '../../engine/results/format.ts';
import { experimentName } from '../../engine/results/manifest.ts';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { drawPng } from '../../report/render/png.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { isMeasured, type Log, type LoggedRequest, type LogOptions, readLog } from '../../runner/logs/log.ts';
import { checkFit, type FitCheck } from './check.ts';
import { groupsOf } from './groups.ts';
import { drawChecks } from './plot.ts';
import { type FittedProvider, fitProvider } from './provider.ts';
import { type Draft, jsonOf, yamlOf } from './scenario.ts';
import { judge, summaryOf } from './summary.ts';
import { warningsAbout } from './warnings.ts';

export interface FitOptions extends LogOptions {
  out: string;
  force?: boolean;
  by?: string;
  seed: number;
}

interface ProviderFit {
  /** Only with `by`. */
  name?: string;
  requests: number;
  settings: FittedProvider;
  check?: Omit<FitCheck, 'samples'>;
}

export interface Fit {
  log: { file: string; format: string; requests: number; spanMs?: number } & Log['notes'];
  /** What was read. */
  summary: string;
  providers: ProviderFit[];
  /** Whether no p50 or p95 is a miss or too uncertain to tell. */
  metTarget: boolean;
  verdict: string;
  warnings: string[];
  scenario: string;
  plots: string[];
}

const WRITERS: Record<string, (draft: Draft) => string> = {
  '.yaml': yamlOf,
  '.yml': yamlOf,
  '.json': jsonOf,
};

export async function fit(file: string, options: FitOptions): Promise<Fit> {
  const { by, seed } = options;
  const out = extname(options.out) === '' ? `${options.out}.yaml` : options.out;
  const write = WRITERS[extname(out).toLowerCase()];
  if (!write) throw new InputError(`--out ${out}: the name must end in .yaml or .json.`);
  check(experimentName, basename(out, extname(out)), () => `--out ${out}: the file's name`);
  const [svg, png] = ['svg', 'png'].map(
    (ending) => `${out.slice(0, -extname(out).length)}.fit.${ending}`,
  ) as [string, string];
  for (const target of [out, svg, png]) await checkFree(target, file, options.force);

  const log = await readLog(
    file,
    { ...options, named: { ...options.named, ...(by && { group: by }) } },
    flagFor,
  );
  const { requests } = log;
  const { providers, warnings } = await fitEach(by ? groupsOf(requests, by) : [[undefined, requests]], seed);
  const checks = providers.flatMap(({ name, check }) => (check?.samples.length ? { name, ...check } : []));
  const { metTarget, verdict } = judge(
    providers.map(({ check }) => check),
    requests,
  );
  const drawing = checks.length > 0 ? await drawChecks(checks, verdict, seed) : undefined;

  const spanMs = requests.at(-1)?.timeMs;
  const summary = summaryOf(basename(file), log);
  await mkdir(dirname(out), { recursive: true });
  const trace = spanMs === undefined ? undefined : traceOf(file, out, log, options);
  await writeWhole(out, write({ requests, providers, trace, summary: `${summary} ${verdict}.`, warnings }));
  if (drawing)
    await Promise.all([
      writeWhole(svg, drawing.standalone),
      writeWhole(png, await drawPng(drawing.standalone)),
    ]);
  return {
    log: { file, format: log.format, requests: requests.length, spanMs, ...log.notes },
    summary,
    providers: providers.map(({ check, ...provider }) => ({
      ...provider,
      check: check && { fittedOn: check.fittedOn, heldOut: check.heldOut, comparisons: check.comparisons },
    })),
    metTarget,
    verdict,
    warnings,
    scenario: out,
    plots: drawing ? [svg, png] : [],
  };
}

async function fitEach(
  groups: Iterable<[string | undefined, LoggedRequest[]]>,
  seed: number,
): Promise<{ providers: (ProviderFit & { check?: FitCheck })[]; warnings: string[] }> {
  const providers: (ProviderFit & { check?: FitCheck })[] = [];
  const warnings: string[] = [];
  for (const [name, requests] of groups) {
    if (!requests.some(isMeasured)) {
      warnings.push(
        `${name} is left out: none of its ${formatNumber(requests.length)} requests succeeded with a measured time.`,
      );
      continue;
    }
    providers.push({
      name,
      requests: requests.length,
      settings: fitProvider(requests),
      check: await checkFit(requests, seed),
    });
    warnings.push(...warningsAbout(requests).map((text) => (name ? `${name}: ${text}` : text)));
  }
  return { providers, warnings };
}

async function checkFree(target: string, log: string, force: boolean | undefined): Promise<void> {
  const [existing, source] = await Promise.all(
    [target, log].map((path) => stat(path).catch(() => undefined)),
  );
  if (!existing) return;
  if (existing.ino === source?.ino && existing.dev === source.dev)
    throw new InputError(`${target} is the log itself. Name another file with --out.`);
  if (!force || !existing.isFile())
    throw new InputError(
      `${target} already exists. Name another file with --out${existing.isFile() ? ', or replace it with --force' : ''}.`,
    );
}

/** How the scenario at `out` reads the same requests. */
function traceOf(file: string, out: string, log: Log, options: LogOptions): Draft['trace'] {
  const { named = {}, timeUnit, dateOrder, decimalMark } = options;
  const { time = '', inputTokens, outputTokens, status } = log.columns;
  const columns = { time, inputTokens, outputTokens, status };
  // With no column named, a plain file that lacks a count is refused if another column could be that count.
  const mayBeRefused = log.format === 'plain' && !(inputTokens && outputTokens);
  const isRenamed = Object.keys(named).some((role) => role in columns || mayBeRefused);
  const path = relative(dirname(out), file).replaceAll(sep, '/');
  return {
    file: path,
    columns: isRenamed ? columns : undefined,
    timeUnit,
    dateOrder,
    decimalMark,
  };
}

function flagFor(key: string): string {
  const role = /^columns\.(.*)/.exec(key)?.[1];
  if (role) return role === 'group' ? '--by' : `--column ${role}=NAME`;
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
