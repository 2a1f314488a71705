// What `run` says of claims, in English.

import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { Claim } from '../../engine/results/claim.ts';
import { rankedMisses } from '../../engine/results/claim-misses.ts';
import { type ClaimTally, countedOnce, tallyClaims } from '../../engine/results/claim-tally.ts';
import { formatClaimed, isYesOrNo } from '../../engine/results/claim-value.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { type Block, styled, type Text } from '../answer/answer.ts';
import { assumptionsOf, nameDepartures } from '../wording/claim.ts';
import { IN_ENGLISH } from '../wording/names.ts';
import type { Detail } from './experiment.ts';
import { MOST_ROWS, VERDICT_STYLES } from './tables.ts';

const MOST_BRIEF_CLAIMS = 3;

export function tallyBlock(claims: ClaimRow[]): Block {
  const tallies = tallyClaims(claims);
  const row = ({ source, kind, verdicts, total }: ClaimTally): string[] => [
    source ? `${source === 'ours' ? 'our own' : source} ${kind}` : kind,
    ...[...Object.values(verdicts), total].map(String),
  ];
  const head = ['', 'reproduced', 'other parameters', 'not reproduced', 'in all'];
  const assumed = countedOnce(claims).filter((claim) => claim.assumed);
  const names = [...new Set(assumed.map(({ experiment }) => experiment))].join(', ');
  return [
    claims.length > 0 && { heading: 'Claims, whose reasons are in claims.csv' },
    { head, rows: tallies.map(row) },
    assumed.length > 0 && {
      note: `Assumed, not measured: ${counted(assumed.length, 'verdict')} (${names}).`,
    },
  ];
}

/** Where not all have room, the misses come first, and a claim that was published several times is shown once. */
export function claimsBlock({ claims, record }: ExperimentResult, detail: Detail): Block {
  const most = detail === 'brief' ? MOST_BRIEF_CLAIMS : MOST_ROWS;
  const once = countedOnce(claims);
  const reproduced = once.filter(({ verdict }) => verdict === 'reproduced');
  const isCut = claims.length > most;
  const shown = isCut ? [...rankedMisses(claims), ...reproduced].slice(0, most) : claims;
  const rows = shown.map((row) => {
    const claim = record.scenario.claims.find(({ id }) => id === row.id) as Claim;
    return [
      styled(VERDICT_STYLES[row.verdict], row.verdict.replaceAll('-', ' ')),
      ...foundAndClaim(claim, row),
    ];
  });
  const rest = detail === 'brief' ? 'Add --verbose for them all.' : 'claims.csv has them all.';
  const assumptions = assumptionsOf(IN_ENGLISH, record, shown);
  return [
    rows.length > 0 && {
      heading: `Claims: ${reproduced.length} of ${once.length} reproduce as stated.${isCut ? ` ${rest}` : ''}`,
    },
    { head: ['verdict', 'found', 'claim'], rows },
    assumptions.length > 0 && { note: assumptions.join(' ') },
  ];
}

/** The figure is that of the stated parameters, if they were run. Any others follow the claim. */
function foundAndClaim(claim: Claim, row: ClaimRow): [Text, Text] {
  const { measured, measured_as_stated: stated } = row;
  const show = (value?: number): string => (value === undefined ? '–' : formatClaimed(claim, value));
  const departures = nameDepartures(IN_ENGLISH, row);
  const there = stated === undefined || isYesOrNo(claim) ? '' : `${show(measured)} `;
  return [
    !isYesOrNo(claim) && show(stated ?? measured),
    row.claim + (departures && ` (${there && `we find ${there}`}with ${departures})`),
  ];
}
