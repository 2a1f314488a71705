// The stage that takes outages and slow spells out of a log, so that they are not smeared into its steady noise.

import { formatNumber, formatShare } from '../../../engine/results/format.ts';
import { formatSpan } from '../../../engine/scenario/trace.ts';
import { isMeasured, type LoggedRequest } from '../../../runner/logs/log.ts';
import { type Model, sharesServer } from '../model.ts';
import { ascending, countUpTo, present, quantile } from '../quantiles.ts';
import { type Meter, paceOf } from '../times.ts';
import { findOutages } from './outages.ts';
import { findSlowSpells } from './slowness.ts';
import { type Spell, sortOut } from './spell.ts';

/** More than this are counted and not told. The scenario lists them all. */
const MAX_TOLD = 3;
/** On a server that queues or batches: a spell's least slowness, its least length, and the least delay to a start. */
const UNDER_LOAD = { slow: 2, answers: 5, steps: 10 };
const SLOWED = { firstToken: 'to start', tokens: 'for each token', whole: 'in all' };

export function fitSpells(model: Model): Model {
  const requests = model.left;
  if (requests[0]?.timeMs === undefined) return model;
  const [outages, slowSpells] = [
    findOutages(requests),
    findSlowSpells(byStart(model)).filter(standsOut(model)),
  ];
  const spells = [...outages, ...slowSpells];
  if (spells.length === 0) return model;

  const [inOutage, inSlowSpell] = [covers(outages), covers(slowSpells)];
  const calm = requests.filter(
    ({ timeMs = 0, waitedMs = 0 }) => !inOutage(timeMs) && !inSlowSpell(timeMs + waitedMs),
  );
  const left = calm.some(isMeasured) ? calm : [...calm, ...requests.filter(isMeasured)];
  return { ...model, spells, left, findings: [...model.findings, ...describe(spells)] };
}

/** A slow spell meets a request when it leaves the queue. */
function byStart({ left, settings }: Model): LoggedRequest[] {
  if (!settings.queue) return left;
  return left
    .map((request) => ({ ...request, timeMs: (request.timeMs as number) + (request.waitedMs ?? 0) }))
    .sort((a, b) => a.timeMs - b.timeMs);
}

function covers(spells: Spell[]): (timeMs: number) => boolean {
  const starts = ascending(spells.map(({ fromMs }) => fromMs));
  const ends = ascending(spells.map(({ untilMs }) => untilMs));
  return (timeMs) => countUpTo(starts, timeMs) > countUpTo(ends, timeMs);
}

/** Times that were corrected for a queue or a batch are rough, and their errors come in short runs. */
function standsOut(model: Model): (spell: Spell) => boolean {
  if (!sharesServer(model)) return () => true;
  const usual = (time: Meter): number => quantile(ascending(present(model.left, time)), 0.5);
  const [latency, first, pace] = [
    usual(({ latencyMs }) => latencyMs),
    usual(({ firstTextMs }) => firstTextMs),
    usual(paceOf),
  ];
  return ({ effect, fromMs, untilMs }) =>
    'slow' in effect &&
    effect.slow >= UNDER_LOAD.slow &&
    untilMs - fromMs >= UNDER_LOAD.answers * latency &&
    (effect.only !== 'firstToken' || (effect.slow - 1) * first >= UNDER_LOAD.steps * pace);
}

function describe(spells: Spell[]): string[] {
  const { once, recurring } = sortOut(spells);
  const seconds = (ms: number): string => `${formatNumber(ms / 1000)} s`;
  const told = [
    ...recurring.map(
      (each) =>
        `In ${each.count} spells, ${whatHappened(each)}. They are fitted as recurring: about ${formatSpan(each.lastingMs)} long, and ${formatSpan(each.everyMs)} apart.`,
    ),
    ...once
      .toSorted((a, b) => b.share - a.share)
      .map(
        (each) =>
          `From ${seconds(each.fromMs)} to ${seconds(each.untilMs)} of the log, ${whatHappened(each)}.`,
      ),
  ];
  if (told.length <= MAX_TOLD + 1) return told;
  return [...told.slice(0, MAX_TOLD), `The scenario has ${told.length - MAX_TOLD} more rules for spells.`];
}

function whatHappened({ effect, rate }: Pick<Spell, 'effect' | 'rate'>): string {
  const share = rate > 0.995 ? 'all' : `${formatShare(Number(rate.toPrecision(2)))} of`;
  if ('slow' in effect)
    return `${share} answers took ${effect.slow} times as long ${SLOWED[effect.only ?? 'whole']}`;
  return `${share} requests ${'status' in effect ? `got ${effect.status}` : 'failed to reach the provider'}`;
}
