// A claim's figure and the cause of its verdict, in plain words. claims.csv has the same facts in English.

import type { Claim } from '../../engine/results/claim.ts';
import { isSpeedUp, isYesOrNo, unitOf } from '../../engine/results/claim-value.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { settingsOf } from './labels.ts';
import { nameAssignment, nameFitted } from './settings.ts';
import type { Wording } from './wording.ts';

const FITTED = ' (fitted)';
const RANGE = /^[\d,]+ \w+ runs gave (\S+(?: m?s)?)(?: sooner)? to (\S+(?: m?s)?)(?: sooner)?, median/;

export function claimValue(words: Wording, claim: Claim, value: number): string {
  if (claim.spread && claim.dividedBy && value > 0) {
    const ratio = words.value(Math.max(value, 1 / value), 'ratio');
    return words.say(value < 1 ? 'reason.spread-smaller' : 'reason.spread-larger', { ratio });
  }
  const text = words.value(value, unitOf(claim));
  return isSpeedUp(claim) && value > 1 ? words.say('reason.sooner', { ratio: text }) : text;
}

/** It was written for the experiment's own parameters, so a `--set` takes it away. */
export function writtenCause(words: Wording, record: ExperimentRecord, row: ClaimRow): string | undefined {
  const cause = claimIn(record, row)?.cause;
  return cause && row.verdict !== 'reproduced' && settingsOf(record).length === 0
    ? words.local(cause)
    : undefined;
}

export function causeOf(words: Wording, record: ExperimentRecord, row: ClaimRow): string {
  return [writtenCause(words, record, row), outcomeOf(words, record, row)].filter(Boolean).join(' ');
}

/** What these verdicts of one experiment take for granted, each thing once. */
export function assumptionsOf(words: Wording, record: ExperimentRecord, rows: ClaimRow[]): string[] {
  const { caveat } = record.scenario;
  const assumed = rows.flatMap((row) => (row.clock === 'virtual' && claimIn(record, row)?.assumes) || []);
  const fitted = rows
    .flatMap(parametersOf)
    .filter((text) => text.endsWith(FITTED))
    .map((text) => text.replace(/=.*/, ''));
  return [
    ...new Set(assumed.map((text) => words.say('reason.assumes', { assumption: words.local(text) }))),
    ...(caveat && rows.length > 0 ? [words.local(caveat)] : []),
    ...(fitted.length > 0 ? [nameFitted(words, fitted, true)] : []),
  ];
}

/** The parameters of a verdict that are not the stated ones. It is empty if there are none. */
export function nameDepartures(words: Wording, row: ClaimRow): string {
  return [...new Set(departuresIn(row).map((text) => nameAssignment(words, text)))].join(words.say('and'));
}

export function claimIn({ scenario }: ExperimentRecord, row: ClaimRow): Claim | undefined {
  return scenario.claims.find(({ id }) => id === row.id);
}

function parametersOf({ parameters }: ClaimRow): string[] {
  return parameters?.split(/, (?=[^,=]+=)/) ?? [];
}

function departuresIn(row: ClaimRow): string[] {
  return parametersOf(row).filter((text) => !text.endsWith(FITTED));
}

/** The range of single runs decides a published figure's verdict. A stored claim has it only in its reason. */
function withRange(words: Wording, row: ClaimRow, departures: string[], value: string): string {
  const where = departures.length > 0 ? `With ${departures.join(', ')}, ` : 'At the stated parameters, ';
  const [, least, most] =
    row.reason
      .split(where)
      .map((trial) => RANGE.exec(trial))
      .find(Boolean) ?? [];
  if (row.published === undefined || !least) return value;
  return words.say('reason.range', { value, range: words.verbatim(`${least} – ${most}`) });
}

/** What the runs give, at the stated parameters and at those of the verdict. */
export function outcomeOf(words: Wording, record: ExperimentRecord, row: ClaimRow): string {
  const claim = claimIn(record, row);
  if (!claim) return words.verbatim(row.reason);
  const { verdict, measured, measured_as_stated: asStated, runs, runs_held: held } = row;
  if (measured === undefined) return words.say('reason.no-value');
  const departures = nameDepartures(words, row);
  const where = departures ? words.say('reason.with', { departures }) : words.say('reason.stated');
  if (isYesOrNo(claim) && runs !== undefined && held !== undefined)
    return words.say('reason.held', { where, held, runs });
  const value = withRange(words, row, departuresIn(row), claimValue(words, claim, measured));
  if (verdict === 'needs-other-parameters' && asStated !== undefined) {
    const stated = words.say('reason.as-stated', {
      value: withRange(words, row, [], claimValue(words, claim, asStated)),
    });
    return `${stated} ${words.say('reason.agrees', { where, value })}`;
  }
  return words.say(verdict === 'not-reproduced' ? 'reason.disagrees' : 'reason.agrees', { where, value });
}
