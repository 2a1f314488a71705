// A claim's figure and the cause of its verdict, in plain words. claims.csv has the same facts in English.

import type { Claim } from '../../engine/results/claim.ts';
import { isSpeedUp, isYesOrNo, unitOf } from '../../engine/results/claim-value.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { settingsOf } from './labels.ts';
import { nameAssignment, nameFitted } from './settings.ts';
import type { Wording } from './wording.ts';

const FITTED = ' (fitted)';

export function claimValue(words: Wording, claim: Claim, value: number): string {
  const text = words.value(value, unitOf(claim));
  return isSpeedUp(claim) && value > 1 ? words.say('reason.sooner', { ratio: text }) : text;
}

export function causeOf(words: Wording, record: ExperimentRecord, row: ClaimRow): string {
  const { claims, caveat } = record.scenario;
  const claim = claims.find(({ id }) => id === row.id);
  if (!claim) return words.verbatim(row.reason);
  const parameters = row.parameters?.split(/, (?=[^,=]+=)/) ?? [];
  const departures = parameters.filter((text) => !text.endsWith(FITTED));
  const fitted = parameters.filter((text) => text.endsWith(FITTED)).map((text) => text.replace(/=.*/, ''));
  return [
    row.verdict !== 'reproduced' &&
      settingsOf(record).length === 0 &&
      claim.cause &&
      words.local(claim.cause),
    ...outcomeOf(words, claim, row, words.list(departures.map((text) => nameAssignment(words, text)))),
    claim.assumes &&
      row.clock === 'virtual' &&
      words.say('reason.assumes', { assumption: words.local(claim.assumes) }),
    fitted.length > 0 && nameFitted(words, fitted, true),
    caveat && words.local(caveat),
  ]
    .filter(Boolean)
    .join(' ');
}

function outcomeOf(words: Wording, claim: Claim, row: ClaimRow, departures: string): string[] {
  const { verdict, measured, measured_as_stated: asStated, runs, runs_held: held } = row;
  if (measured === undefined) return [words.say('reason.no-value')];
  const where = departures ? words.say('reason.with', { departures }) : words.say('reason.stated');
  if (isYesOrNo(claim) && runs !== undefined && held !== undefined)
    return [words.say('reason.held', { where, held, runs })];
  const value = claimValue(words, claim, measured);
  return [
    ...(verdict === 'needs-other-parameters' && asStated !== undefined
      ? [words.say('reason.as-stated', { value: claimValue(words, claim, asStated) })]
      : []),
    words.say(verdict === 'not-reproduced' ? 'reason.disagrees' : 'reason.agrees', { where, value }),
  ];
}
