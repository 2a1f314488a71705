// The stage that takes outages and slow spells out of a log, so that they are not smeared into its steady noise.

import { formatNumber, formatShare } from '../../../engine/results/format.ts';
import { formatSpan } from '../../../engine/scenario/trace.ts';
import { isMeasured } from '../../../runner/logs/log.ts';
import { type Model, sharesServer } from '../model.ts';
import { ascending, present, quantile } from '../quantiles.ts';
import { findOutages } from './outages.ts';
import { findSlowSpells } from './slowness.ts';
import { type Spell, sortOut } from './spell.ts';

/** More than this are counted and not told. The scenario lists them all. */
const MAX_TOLD = 3;
/** On a server that queues or batches, a spell must be this slow, and last as long as this many answers. */
const UNDER_LOAD = { slow: 2, answers: 5 };
const SLOWED = { firstToken: 'to start', tokens: 'for each token', whole: 'in all' };

export function fitSpells(model: Model): Model {
  const requests = model.left;
  if (requests[0]?.timeMs === undefined) return model;
  const spells = [...findOutages(requests), ...findSlowSpells(requests).filter(standsOut(model))];
  if (spells.length === 0) return model;

  const byStart = spells.toSorted((a, b) => a.fromMs - b.fromMs);
  let [next, coveredUntil] = [0, 0];
  const calm = requests.filter(({ timeMs = 0 }) => {
    for (let spell = byStart[next]; spell && spell.fromMs <= timeMs; spell = byStart[++next])
      coveredUntil = Math.max(coveredUntil, spell.untilMs);
    return timeMs >= coveredUntil;
  });
  const left = calm.some(isMeasured) ? calm : [...calm, ...requests.filter(isMeasured)];
  return { ...model, spells, left, findings: [...model.findings, ...describe(spells)] };
}

/** Times that were corrected for a queue or a batch are rough, and their errors come in short runs. */
function standsOut(model: Model): (spell: Spell) => boolean {
  if (!sharesServer(model)) return () => true;
  const usualMs = quantile(ascending(present(model.left, ({ latencyMs }) => latencyMs)), 0.5);
  return ({ effect, fromMs, untilMs }) =>
    'slow' in effect && effect.slow >= UNDER_LOAD.slow && untilMs - fromMs >= UNDER_LOAD.answers * usualMs;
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
