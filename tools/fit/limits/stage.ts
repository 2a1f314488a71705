// The stage that puts a log's 429s down to limits. Those that it leaves are the provider's own faults.

import { formatNumber } from '../../../engine/results/format.ts';
import { counted } from '../../../engine/results/phrase.ts';
import { MINUTE_MS } from '../../../lib/limits/rate-window.ts';

import type { Model } from '../model.ts';
import type { FittedProvider } from '../provider.ts';
import { spellTime } from '../quantiles.ts';
import { type FoundLimit, findLimits } from './find.ts';
import { isRefusal, type Limit } from './kinds.ts';

const MAX_RIVALS_TOLD = 3;
const BEGINS_IN_STORM =
  'The limit was already spent when the log began. A run starts with all of it, and so fares better at first.';
const COUNTED = { rpm: 'requests', tpm: 'tokens', inputTpm: 'input tokens', outputTpm: 'output tokens' };
const WINDOWS = { bucket: 'a bucket', fixed: 'a fixed window', sliding: 'a sliding window' };

export function fitLimits(model: Model): Model {
  const refusals = model.left.filter(isRefusal);
  if (refusals.length === 0) return model;
  // With no times, nothing tells a limit from a fault, and a limit is far likelier.
  if (refusals[0]?.timeMs === undefined)
    return { ...model, left: model.left.filter((request) => !isRefusal(request)) };

  const { limits, unexplained, beginsInStorm } = findLimits(model.left, model.stampMs);
  const own = new Set(unexplained);
  const left = model.left.filter((request) => !isRefusal(request) || own.has(request));
  const findings = [
    ...limits.map((limit) => describe(limit, refusals.length)),
    ...(beginsInStorm ? [BEGINS_IN_STORM] : []),
    ...(own.size > 0 ? [describeOwn(own.size, limits.length > 0, model.stampMs)] : []),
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
    `It explains ${formatNumber(explains)} of the ${formatNumber(refusals)} refusals${nearly > 0 ? `, and ${formatNumber(nearly)} more came just short of it` : ''}.`,
    contradicts > 0 && `It would also have refused ${formatNumber(contradicts)} that were served.`,
    told.length > 0 && `The log cannot tell it from ${told.join('; or ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeOwn(count: number, hasLimit: boolean, stampMs: number): string {
  const fitted = `${count === 1 ? 'It is' : 'They are'} fitted as the provider's own.`;
  if (hasLimit) return `No limit of yours explains ${counted(count, 'other refusal')}. ${fitted}`;
  if (stampMs >= MINUTE_MS)
    return `Stamps to the minute cannot show which limit gave the ${counted(count, 'refusal')}. ${fitted} If you know your quota, put it in their place.`;
  return `No limit of yours explains the ${counted(count, 'refusal')} (429). ${fitted} A quota that other traffic shares would look the same.`;
}
