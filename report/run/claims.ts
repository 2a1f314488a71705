// What `run` says of claims, in English.

import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { Claim } from '../../engine/results/claim.ts';
import { type ClaimTally, countedOnce, tallyClaims } from '../../engine/results/claim-tally.ts';
import { formatClaimed, isYesOrNo } from '../../engine/results/claim-value.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { type Block, styled } from '../answer/answer.ts';
import type { Detail } from './experiment.ts';
import { MOST_ROWS, VERDICT_STYLES } from './tables.ts';

const MOST_BRIEF_CLAIMS = 3;

export function tallyBlock(claims: ClaimRow[]): Block {
  const row = ({ source, kind, verdicts, assumed }: ClaimTally): string[] => [
    source ? `${source} ${kind}` : kind,
    ...[...Object.values(verdicts), assumed].map(String),
  ];
  const head = ['', 'reproduced', 'other parameters', 'not reproduced', 'assumed'];
  return [
    claims.length > 0 && { heading: 'Claims, whose reasons are in claims.csv' },
    { head, rows: tallyClaims(claims).map(row) },
  ];
}

/** Where not all have room, those that do not reproduce come first. */
export function claimsBlock({ claims, record }: ExperimentResult, detail: Detail): Block {
  const most = detail === 'brief' ? MOST_BRIEF_CLAIMS : MOST_ROWS;
  const counted = countedOnce(claims);
  const reproduced = counted.filter(({ verdict }) => verdict === 'reproduced').length;
  const more = claims.length - most;
  const rows = claims
    .toSorted((a, b) =>
      more > 0 ? Number(a.verdict === 'reproduced') - Number(b.verdict === 'reproduced') : 0,
    )
    .slice(0, most)
    .map((row) => {
      const parameters = row.parameters?.split(', ').filter((each) => !each.endsWith('(fitted)')) ?? [];
      const claim = record.scenario.claims.find(({ id }) => id === row.id) as Claim;
      return [
        styled(VERDICT_STYLES[row.verdict], row.verdict.replaceAll('-', ' ')),
        !isYesOrNo(claim) && (row.measured === undefined ? '–' : formatClaimed(claim, row.measured)),
        row.claim + (parameters.length > 0 ? ` (with ${parameters.join(', ')})` : ''),
      ];
    });
  const rest = detail === 'brief' ? 'Add --verbose for them all.' : 'claims.csv has them all.';
  return [
    rows.length > 0 && {
      heading: `Claims: ${reproduced} of ${counted.length} reproduce as stated.${more > 0 ? ` ${rest}` : ''}`,
    },
    { head: ['verdict', 'found', 'claim'], rows },
  ];
}
