// The stage that puts a log's 429s down to limits. Those that it leaves are the provider's own faults.

import { formatNumber } from '../../../engine/results/format.ts';
import { MINUTE_MS } from '../../../lib/limits/rate-window.ts';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import { RATE_LIMITED } from '../../../runner/logs/status-codes.ts';
import type { Model } from '../model.ts';
import type { FittedProvider } from '../provider.ts';
import { spellTime } from '../quantiles.ts';
import { type FoundLimit, findLimits, type Limit } from './find.ts';

const MAX_RIVALS_TOLD = 3;
const COUNTED = { rpm: 'requests', tpm: 'tokens', inputTpm: 'input tokens', outputTpm: 'output tokens' };
const WINDOWS = { bucket: 'a bucket', fixed: 'a fixed window', sliding: 'a sliding window' };

const isRefusal = ({ status }: LoggedRequest): boolean => status === RATE_LIMITED;

export function fitLimits(model: Model): Model {
  const refusals = model.left.filter(isRefusal);
  if (refusals.length === 0) return model;
  // With no times, nothing tells a limit from a fault, and a limit is far likelier.
  if (refusals[0]?.timeMs === undefined)
    return { ...model, left: model.left.filter((request) => !isRefusal(request)) };

  const { limits, explained } = findLimits(model.left);
  const left = model.left.filter((request) => !(isRefusal(request) && explained.has(request)));
  const own = left.filter(isRefusal);
  const findings = [
    ...limits.map((limit) => describe(limit, refusals.length)),
    ...(own.length > 0 ? [describeOwn(own, limits.length > 0)] : []),
  ];
  const fixed = limits.find((limit) => limit.key !== 'concurrency' && limit.window === 'fixed');
  return {
    ...model,
    limits,
    left,
    settings: { ...model.settings, ...settingsFor(limits) },
    // The mock's fixed windows refill on the run's own minutes, so the arrivals are moved to meet them.
    startMs: fixed && 'perMs' in fixed ? Math.round(fixed.perMs - (fixed.offsetMs ?? 0)) : 0,
    findings: [...model.findings, ...findings],
  };
}

function settingsFor(limits: Limit[]): Partial<FittedProvider> {
  const settings: Partial<FittedProvider> = {};
  for (const limit of limits) {
    if (limit.key === 'concurrency') settings.concurrency = limit.size;
    else {
      settings.limits = {
        [limit.key]: limit.size,
        ...settings.limits,
        window: limit.window,
        ...(limit.perMs < MINUTE_MS && { per: spellTime(limit.perMs) }),
        ...(limit.countRejected && { countRejected: true }),
      };
    }
  }
  return settings;
}

function nameLimit(limit: Limit): string {
  const size = formatNumber(limit.size);
  if (limit.key === 'concurrency') return `${size} requests at once`;
  return [
    `${WINDOWS[limit.window]} of ${size} ${COUNTED[limit.key]} a minute`,
    limit.perMs < MINUTE_MS && `enforced every ${limit.perMs / 1000} s`,
    limit.countRejected && 'in which refusals count',
  ]
    .filter(Boolean)
    .join(', ');
}

function describe(limit: FoundLimit, refusals: number): string {
  const { explains, nearly, contradicts, rivals } = limit;
  const told = rivals.slice(0, MAX_RIVALS_TOLD).map(nameLimit);
  if (rivals.length > told.length) told.push(`${rivals.length - told.length} more`);
  return [
    `The log hit a limit: ${nameLimit(limit)}.`,
    `It explains ${formatNumber(explains)} of the ${formatNumber(refusals)} refusals${nearly > 0 ? `, and ${formatNumber(nearly)} more came within 5% of it` : ''}.`,
    contradicts > 0 && `It would also have refused ${formatNumber(contradicts)} that were served.`,
    told.length > 0 && `The log cannot tell it from ${told.join('; or ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeOwn(own: LoggedRequest[], hasLimit: boolean): string {
  const which = `the ${hasLimit ? 'other ' : ''}${own.length === 1 ? 'refusal' : `${formatNumber(own.length)} refusals`}`;
  const doubt = hasLimit
    ? ''
    : ' A quota that was spent outside this log, or before it began, would look the same.';
  return `No limit of yours explains ${which} (429), fitted as the provider's own.${doubt}`;
}
