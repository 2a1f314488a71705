// A run's faults, as bands on its time axis and in words.

import { formatShare, formatValue } from '../../../engine/results/format.ts';
import type { FaultPeriod, ReplayedFault } from '../replay.ts';
import { element, type Part } from './dom.ts';
import { filled, type Words } from './words.ts';

/** A fault that lasts the whole run gets no band, which would hide the others. */
export function faultBands(faults: ReplayedFault[], endMs: number): HTMLElement[] {
  const percent = (ms: number): string => `${(100 * ms) / endMs}%`;
  return faults
    .flatMap(({ periods }) => periods)
    .filter(([from, to]) => from > 0 || to < endMs)
    .map(([from, to]) =>
      element('span', { class: 'band', style: `left:${percent(from)};width:${percent(to - from)}` }),
    );
}

/** Each line stands out while its fault is in force. */
export function faultList(words: Words, faults: ReplayedFault[], endMs: number): Part {
  const lines = faults.map((fault) => element('li', {}, describeFault(words, fault, endMs)));
  return {
    root: element('ul', { class: 'faults', hidden: faults.length === 0 }, lines),
    show(time, holdMs) {
      const isOn = ([from, to]: FaultPeriod): boolean => from <= time && time <= Math.max(to, from + holdMs);
      for (const [index, { periods }] of faults.entries())
        lines[index]?.classList.toggle('now', periods.some(isOn));
    },
  };
}

export function describeFault(words: Words, fault: ReplayedFault, endMs: number): string {
  const { kind, value = '', provider, rate = 1, first, model, periods } = fault;
  const who = provider ? filled(words.namedProvider, { name: provider }) : words.provider;
  return [
    filled(words[`fault.${kind}`], { who, value }),
    model && filled(words.forModel, { model }),
    rate < 1 && filled(words.forShare, { share: formatShare(rate) }),
    first && filled(words.forFirst, { count: first }),
    periods.length > 1 ? words.inSpells : describePeriod(words, periods[0] as FaultPeriod, endMs),
  ]
    .filter(Boolean)
    .join(words.comma);
}

function describePeriod(words: Words, [start, stop]: FaultPeriod, endMs: number): string {
  const times = { from: formatValue(start, 'ms'), to: formatValue(stop, 'ms') };
  if (start === stop) return filled(words.atTime, times);
  if (stop < endMs) return filled(words.fromTo, times);
  return start > 0 ? filled(words.fromOn, times) : words.throughout;
}
