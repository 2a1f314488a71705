// Fits and checks each provider of a log, and the one client that called them all.

import { formatNumber } from '../../engine/results/format.ts';
import { isMeasured, type Log, type LoggedRequest } from '../../runner/logs/log.ts';
import type { LogOptions } from '../../runner/logs/spans.ts';
import { checkFit, type FitCheck } from './check.ts';
import { groupsOf } from './groups.ts';
import { jobsIn } from './jobs.ts';
import { checkLoad, replayLevels } from './load/check.ts';
import { levelsIn } from './load/users.ts';
import { type Given, type Model, sharesServer } from './model.ts';
import { compareWithChance, type LogReplay, replay } from './replay.ts';
import { fitClient, type LoggedClient } from './retries.ts';
import { fitModel } from './stages.ts';
import { warningsAbout } from './warnings.ts';

/** One provider's share of a log. */
export interface LogPart {
  /** Only if the log was split. */
  name?: string;
  requests: LoggedRequest[];
  model: Model;
  check?: FitCheck;
  /** With no runs if the log has no timestamps. */
  replay?: LogReplay;
}

interface Parts {
  parts: LogPart[];
  client?: LoggedClient;
  findings: string[];
  warnings: string[];
}

export async function fitParts(
  log: Log,
  { by, seed, refused, slots, like }: Pick<LogOptions, 'refused'> & Given & { by?: string; seed: number },
): Promise<Parts> {
  const parts: LogPart[] = [];
  const warnings: string[] = [];
  for (const [name, requests] of by ? groupsOf(log.requests, by) : [[undefined, log.requests] as const]) {
    if (requests.some(isMeasured)) {
      parts.push({ name, requests, model: fitModel(requests, log.notes.stampMs, { slots, like }) });
      warnings.push(...warningsAbout(requests).map((text) => about(name, text)));
    } else {
      warnings.push(
        `${name} is left out: none of its ${formatNumber(requests.length)} requests succeeded with a measured time.`,
      );
    }
  }

  // Which 429 a request continues is then only a guess, from which no policy can be read.
  const showsClient = log.jobsFrom && !(log.jobsFrom === 'refused' && refused === 'retried');
  const only = parts.length === 1 ? parts[0]?.model : undefined;
  const client = showsClient ? fitClient(jobsIn(log.requests), log.requests, only) : undefined;
  for (const part of parts) {
    const { requests, model } = part;
    // The providers share one workload, so only the busiest one's fixed window can be met.
    model.startMs = parts[0]?.model.startMs ?? 0;
    if (client?.retryAfter) model.settings.retryAfter = client.retryAfter;
    const underLoad = sharesServer(model) ? await checkLoad(requests, model, seed) : undefined;
    part.check = underLoad ?? (await checkFit(model.left, seed));
    // A job's retry may have gone to another provider, so each of several is replayed request by request.
    part.replay = await replayPart(part, only && client?.arm, seed);
  }
  const findings = parts.flatMap(({ name, model }) => model.findings.map((text) => about(name, text)));
  return { parts, client, findings: [...findings, ...(client ? [client.finding] : [])], warnings };
}

async function replayPart(
  { requests, model }: LogPart,
  arm: object | undefined,
  seed: number,
): Promise<LogReplay> {
  const levels = levelsIn(requests);
  if (levels.length > 0 && sharesServer(model)) return replayLevels(levels, model, seed);
  if (requests[0]?.timeMs !== undefined) return replay(requests, model, arm, seed);
  return {
    jobs: 0,
    runs: 0,
    comparisons: compareWithChance(model.left),
    logs: { observed: [], simulated: [] },
  };
}

export function about(name: string | undefined, text: string): string {
  return name ? `${name}: ${text}` : text;
}
