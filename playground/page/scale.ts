// What the arms of an animation share, so that they can be compared by eye.

import { peakOf, type Replay, type ReplayedArm, STATES } from '../replay.ts';

export const BINS = 120;
export const SPEEDS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 500, 2000, 10_000];

const MARKS = [...STATES.slice(1, 4), 'refused', ...STATES.slice(4)] as Mark[];
export type Mark = Exclude<keyof ReplayedArm['counts'], 'unborn'>;

export interface Scale {
  endMs: number;
  /** Those that occur in some arm. */
  marks: Mark[];
  mostBusy: number;
  longestQueue: number;
  largestBill: number;
  fullestBin: number;
}

export function scaleOf({ arms }: Replay): Scale {
  const most = (of: (arm: ReplayedArm) => number): number => Math.max(...arms.map(of));
  const endMs = Math.max(
    1,
    most((arm) => arm.endMs),
  );
  return {
    endMs,
    marks: MARKS.filter((mark) => most(({ counts }) => peakOf(counts[mark])) > 0),
    mostBusy: most(({ providers }) => Math.max(...providers.map(({ busy }) => peakOf(busy)))),
    longestQueue: most(({ counts }) => peakOf(counts.waiting)),
    largestBill: most(({ billedTokens }) => peakOf(billedTokens)),
    fullestBin: most((arm) => Math.max(...requestsByBin(arm, endMs))),
  };
}

export function requestsByBin({ sent }: ReplayedArm, endMs: number): number[] {
  const bins = new Array<number>(BINS).fill(0);
  for (const time of sent) (bins[Math.min(BINS - 1, Math.floor((time / endMs) * BINS))] as number)++;
  return bins;
}

/** Slow enough to give the quickest arm a few seconds, as long as the whole takes under a minute. */
export function usualSpeed({ arms }: Replay, { endMs }: Scale): number {
  const wanted = Math.max(Math.min(...arms.map((arm) => arm.endMs)) / 6000, endMs / 30_000);
  const miss = (speed: number): number => Math.abs(Math.log(speed / wanted));
  return SPEEDS.reduce((best, speed) => (miss(speed) < miss(best) ? speed : best));
}
