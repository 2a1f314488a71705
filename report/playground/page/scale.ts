// What the arms of an animation share, so that they can be compared by eye.

import { peakOf, type Replay, type ReplayedArm, type ReplayedFault, STATES } from '../replay.ts';

export const BINS = 120;
export const SPEEDS = [0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100, 1000];
const AN_ARM_MS = 8000;
const WIDEST_RATIO = 100;

/** The last counts attempts, so it stands apart from those that count clients. */
const MARKS = [...STATES.slice(1), 'refused'] as Mark[];
export type Mark = Exclude<keyof ReplayedArm['counts'], 'unborn'>;

export interface Scale {
  endMs: number;
  /** Each arm's, from the soonest. */
  ends: number[];
  /** Those that occur in some arm. */
  marks: Mark[];
  /** Those that every arm meets. */
  sharedFaults: ReplayedFault[];
  mostBusy: number;
  longestQueue: number;
  longestProviderQueue: number;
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
    ends: arms.map((arm) => arm.endMs).sort((a, b) => a - b),
    marks: MARKS.filter((mark) => most(({ counts }) => peakOf(counts[mark])) > 0),
    sharedFaults: (arms[0]?.faults ?? []).filter((fault) =>
      arms.every(({ faults }) => includes(faults, fault)),
    ),
    mostBusy: most(({ providers }) => Math.max(...providers.map(({ busy }) => peakOf(busy)))),
    longestQueue: most(({ counts }) => peakOf(counts.waiting)),
    longestProviderQueue: most(({ providers }) => Math.max(...providers.map(({ queued }) => peakOf(queued)))),
    largestBill: most(({ billedTokens }) => peakOf(billedTokens)),
    fullestBin: most((arm) => Math.max(...requestsByBin(arm, endMs))),
  };
}

export function isShared(fault: ReplayedFault, { sharedFaults }: Scale): boolean {
  return includes(sharedFaults, fault);
}

function includes(faults: ReplayedFault[], fault: ReplayedFault): boolean {
  return faults.some((each) => JSON.stringify(each) === JSON.stringify(fault));
}

export function requestsByBin({ sent }: ReplayedArm, endMs: number): number[] {
  const bins = new Array<number>(BINS).fill(0);
  for (const time of sent) (bins[Math.min(BINS - 1, Math.floor((time / endMs) * BINS))] as number)++;
  return bins;
}

/** The arm that ends next gets some seconds on the screen, so that one 100× quicker than another is still seen. */
export function fittingSpeed({ ends, endMs }: Scale, time: number): number {
  const next = ends.find((end) => end > time) ?? endMs;
  return Math.max(next, endMs / WIDEST_RATIO) / AN_ARM_MS;
}
