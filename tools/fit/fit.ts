// From a log to a scenario and its check. Nothing is written until all of it has been worked out.

import { mkdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, extname, relative, sep } from 'node:path';
import { formatNumber } from '../../engine/results/format.ts';
import { experimentName } from '../../engine/results/manifest.ts';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { drawPng } from '../../report/render/png.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { type Log, readLog } from '../../runner/logs/log.ts';
import type { LogOptions } from '../../runner/logs/spans.ts';
import { RATE_LIMITED } from '../../runner/logs/status-codes.ts';
import type { FitCheck } from './check.ts';
import { joinLogs, warnOfLaterSpells } from './join.ts';
import type { FoundLimit } from './limits/find.ts';
import { levelsIn } from './load/users.ts';
import type { Given } from './model.ts';
import { fitParts, type LogPart } from './parts.ts';
import { drawChecks } from './plot.ts';
import { drawReplays, showsTrouble } from './plot-replay.ts';
import type { FittedProvider } from './provider.ts';
import type { LogReplay } from './replay.ts';
import { type FittedPremise, listPremises } from './rests-on.ts';
import { type Draft, jsonOf, yamlOf } from './scenario.ts';
import type { Spell } from './spells/spell.ts';
import { scenarioProvider } from './stages.ts';
import { summaryOf } from './summary.ts';
import { withFirstText } from './times.ts';
import { judge } from './verdict.ts';

export interface FitOptions extends LogOptions, Given {
  out: string;
  force?: boolean;
  by?: string;
  seed: number;
}

export interface ProviderFit {
  /** Only with `by`. */
  name?: string;
  requests: number;
  settings: FittedProvider;
  limits: FoundLimit[];
  /** Each with its times in the log, also where the scenario has them recur. */
  spells: Spell[];
  check?: Omit<FitCheck, 'samples'>;
  replay?: Omit<LogReplay, 'logs'>;
}

export interface Fit {
  log: { file: string; format: string; requests: number; spanMs?: number } & Log['notes'];
  /** What was read. */
  summary: string;
  providers: ProviderFit[];
  /** The limits, the spells and the client's retries, in sentences. */
  findings: string[];
  /** Whether nothing that bears on retries or timeouts is a miss, and no p50 or p95 too uncertain to tell. */
  metTarget: boolean;
  verdict: string;
  warnings: string[];
  /** As the scenario has it. */
  restsOn: FittedPremise[];
  scenario: string;
  plots: string[];
}

/** With fewer 429s than this, or a smaller share, it changes little whether they were retried. */
const MANY_REFUSALS = { count: 5, share: 0.01 };

const WRITERS: Record<string, (draft: Draft) => string> = {
  '.yaml': yamlOf,
  '.yml': yamlOf,
  '.json': jsonOf,
};

/** Of several logs, the first gives the workload. */
export async function fit(logFiles: string | string[], options: FitOptions): Promise<Fit> {
  const files = [logFiles].flat();
  const [file] = files as [string];
  const { by, seed } = options;
  const out = extname(options.out) === '' ? `${options.out}.yaml` : options.out;
  const write = WRITERS[extname(out).toLowerCase()];
  if (!write) throw new InputError(`--out ${out}: the name must end in .yaml or .json.`);
  check(experimentName, basename(out, extname(out)), () => `--out ${out}: the file's name`);
  const filesFor = (plot: string): string[] =>
    ['svg', 'png'].map((ending) => `${out.slice(0, -extname(out).length)}.${plot}.${ending}`);
  for (const target of [out, ...filesFor('fit'), ...filesFor('replay')])
    for (const each of files) await checkFree(target, each, options.force);

  const logs: (Log & { file: string })[] = [];
  for (const file of files) {
    const read = await readLog(
      file,
      { ...options, named: { ...options.named, ...(by && { group: by }) } },
      flagFor,
    );
    checkRefusals(file, read);
    logs.push({ ...read, file });
  }
  const log = joinLogs(logs);
  const requests = withFirstText(log.requests);
  const { parts, client, findings, warnings } = await fitParts({ ...log, requests }, options);
  const spells = parts.map(({ model }) => model.spells);
  if (logs[0] && logs.length > 1) warnings.push(...warnOfLaterSpells(logs[0], spells));
  const { metTarget, verdict, misses } = judge(parts);
  const checks = parts.flatMap(({ name, check }) => (check?.samples.length ? { name, ...check } : []));
  const troubled = parts.filter(showsTrouble);
  const drawings = Object.entries({
    fit: checks.length > 0 && (await drawChecks(checks, verdict, seed)),
    replay: troubled.length > 0 && (await drawReplays(troubled, seed)),
  });
  const plots = new Map<string, string | Uint8Array>();
  for (const [plot, drawing] of drawings) {
    const [svg, png] = filesFor(plot) as [string, string];
    if (drawing) plots.set(svg, drawing.standalone).set(png, await drawPng(drawing.standalone));
  }

  const spanMs = requests.at(-1)?.timeMs;
  const providers = parts.map(shown);
  const restsOn = listPremises({ logs, verdict, misses, warnings, findings });
  const level = levelsIn(requests).at(-1);
  const trace = spanMs === undefined || level ? undefined : traceOf(file, out, log, options);
  const startMs = parts[0]?.model.startMs ?? 0;
  await mkdir(dirname(out), { recursive: true });
  await writeWhole(out, write({ requests, providers, level, trace, startMs, logged: client?.arm, restsOn }));
  for (const [name, content] of plots) await writeWhole(name, content);
  // A plot left from an earlier fit would pass for this one's.
  for (const name of [...filesFor('fit'), ...filesFor('replay')])
    if (!plots.has(name)) await rm(name, { force: true });
  return {
    log: { file, format: log.format, requests: requests.length, spanMs, ...log.notes },
    summary: logs.map((each) => summaryOf(basename(each.file), each)).join(' '),
    providers,
    findings,
    metTarget,
    verdict,
    warnings,
    restsOn,
    scenario: out,
    plots: [...plots.keys()],
  };
}

function shown({ name, requests, model, check, replay }: LogPart): ProviderFit {
  return {
    name,
    requests: requests.length,
    settings: scenarioProvider(model),
    limits: model.limits,
    spells: model.spells,
    check: check && {
      fittedOn: check.fittedOn,
      heldOut: check.heldOut,
      predicts: check.predicts,
      comparisons: check.comparisons,
    },
    replay: replay && {
      isStretch: replay.isStretch,
      jobs: replay.jobs,
      runs: replay.runs,
      comparisons: replay.comparisons,
    },
  };
}

function checkRefusals(file: string, { requests, jobsFrom }: Log): void {
  if (jobsFrom || requests[0]?.timeMs === undefined) return;
  const count = requests.filter(({ status }) => status === RATE_LIMITED).length;
  if (count < Math.max(MANY_REFUSALS.count, MANY_REFUSALS.share * requests.length)) return;
  throw new InputError(
    `${file}: ${formatNumber(count)} of ${formatNumber(requests.length)} requests got 429, and no id or attempt number shows whether they were sent again. The quota that you need depends on it. Add --refused retried or --refused dropped, or name the id with --column job=NAME.`,
  );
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
  const { named = {}, timeUnit, dateOrder, decimalMark, refused } = options;
  const { time = '', inputTokens, outputTokens, status } = log.columns;
  const columns = {
    time,
    inputTokens,
    outputTokens,
    status,
    reasoningTokens: named.reasoningTokens,
    error: named.error,
    job: named.job,
    attempt: named.attempt,
  };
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
    refused,
  };
}

function flagFor(key: string): string {
  const role = /^columns\.(.*)/.exec(key)?.[1];
  if (role) return role === 'group' ? '--by' : `--column ${role}=NAME`;
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
