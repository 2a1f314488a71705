import type { Comparison, Sides } from './judge.ts';
import type { Lineup } from './lineup.ts';

/** What `compare --json` prints. */
export interface GuardResult extends Sides<string>, Omit<Lineup, 'matches' | 'isNewComplete'> {
  passed: boolean;
  threshold: number;
  comparisons: Comparison[];
}
