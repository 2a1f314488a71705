// What `run` says of claims, in English.

import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { Claim } from '../../engine/results/claim.ts';
import { type ClaimTally, tallyClaims } from '../../engine/results/claim-tally.ts';
import { formatClaimed, isYesOrNo } from '../../engine/results/claim-value.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { type Block, styled } from '../answer/answer.ts';
import { MOST_ROWS, VERDICT_STYLES } from './tables.ts';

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

export function claimsBlock({ claims, record }: ExperimentResult): Block {
  const more = claims.length - MOST_ROWS;
  const rows = claims
    .toSorted((a, b) =>
      more > 0 ? Number(a.verdict === 'reproduced') - Number(b.verdict === 'reproduced') : 0,
    )
    .slice(0, MOST_ROWS)
    .map((row) => {
      const parameters = row.parameters?.split(', ').filter((each) => !each.endsWith('(fitted)')) ?? [];
      const claim = record.scenario.claims.find(({ id }) => id === row.id) as Claim;
      return [
        styled(VERDICT_STYLES[row.verdict], row.verdict.replaceAll('-', ' ')),
        !isYesOrNo(claim) && (row.measured === undefined ? '–' : formatClaimed(claim, row.measured)),
        row.claim + (parameters.length > 0 ? ` (with ${parameters.join(', ')})` : ''),
      ];
    });
  return [
    rows.length > 0 && { heading: 'Claims' },
    { head: ['verdict', 'found', 'claim'], rows },
    more > 0 && { note: `${more} more are in claims.csv.` },
  ];
}
