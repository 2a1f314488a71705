import { type ClaimSource, SOURCES } from './claim.ts';
import { countedOnce } from './claim-tally.ts';
import type { ClaimRow } from './tables.ts';

/** A statement has no figure to be off by, so one that fails ranks with a number that is off by this factor. */
const FAILED_STATEMENT = 2;

/** The claims that do not reproduce as stated. Within each source, those that are furthest off come first. */
export function rankedMisses(rows: readonly ClaimRow[]): ClaimRow[] {
  const place = ({ source = 'ours' }: ClaimRow): number => SOURCES.indexOf(source as ClaimSource);
  return countedOnce(rows)
    .filter(({ verdict }) => verdict !== 'reproduced')
    .sort((a, b) => place(a) - place(b) || factorOff(b) - factorOff(a));
}

function factorOff({ published, measured, measured_as_stated: found = measured }: ClaimRow): number {
  return published && found ? Math.max(published / found, found / published) : FAILED_STATEMENT;
}
