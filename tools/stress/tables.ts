// The margins as tables: in full for one arm, and side by side for several.

import { formatValue } from '../../engine/results/format.ts';
import { TROUBLE_NAMES } from '../../engine/scenario/survive.ts';
import { styled, type Text, type TextTable } from '../../report/answer/answer.ts';
import { nameBounded, showLevel } from '../search/names.ts';
import { nameTrouble } from './names.ts';
import type { Margin } from './result.ts';

export function marginsTable(margins: Margin[]): TextTable {
  const arms = [...new Set(margins.map(({ arm }) => arm))];
  return arms.length === 1 ? armTable(margins) : sideBySide(arms, margins);
}

/** These must be the margins of one arm. */
export function armTable(margins: Margin[]): TextTable {
  const passes = margins.some(({ recovery }) => recovery);
  return {
    head: [
      `"${margins[0]?.arm}"`,
      'survives',
      'breaks at',
      'gives way',
      ...(passes ? ['recovery after'] : []),
    ],
    rows: margins.map((margin) => [
      nameTrouble(margin.trouble),
      showSurvived(margin),
      margin.breaks === undefined ? '' : showLevel(margin.trouble, margin.breaks),
      nameWhatGaveWay(margin) ?? '',
      ...(passes ? [showRecovery(margin)] : []),
    ]),
  };
}

function sideBySide(arms: string[], margins: Margin[]): TextTable {
  const isAlwaysOne = new Set(margins.flatMap((margin) => nameWhatGaveWay(margin) ?? [])).size < 2;
  function showMargin(margin: Margin): Text {
    const name = !isAlwaysOne && nameWhatGaveWay(margin);
    return [showSurvived(margin), name && { text: `(${name})`, isAside: true }];
  }
  const rowsOf = (some: Margin[], prefix: string, show: (margin: Margin) => Text): Text[][] =>
    TROUBLE_NAMES.filter((name) => some.some(({ trouble }) => trouble === name)).map((name) => [
      prefix + nameTrouble(name),
      ...arms.map((arm) => {
        const margin = some.find((each) => each.arm === arm && each.trouble === name);
        return margin ? show(margin) : 'n/a';
      }),
    ]);
  const passing = margins.filter(({ recovery }) => recovery);
  return {
    head: ['survives', ...arms],
    rows: [...rowsOf(margins, '', showMargin), ...rowsOf(passing, 'after ', showRecovery)],
  };
}

function showSurvived({ trouble, survives, breaks, confirmed, met }: Margin): Text {
  const text = `${showLevel(trouble, survives)}${breaks === undefined ? '+' : ''}${confirmed ? '' : '?'}`;
  return met === false ? styled('failing', `${text} SHORT`) : text;
}

function nameWhatGaveWay({ breakage }: Margin): string | undefined {
  if (!breakage) return undefined;
  const { expectation } = breakage;
  if (!expectation) return 'never ends';
  return `${nameBounded(expectation)}${expectation.class ? ` of "${expectation.class}"` : ''}`;
}

/** `30 s: back in 4 s`. */
function showRecovery({ trouble, recovery }: Margin): Text {
  if (!recovery) return '';
  const { after, down, recoveryMs } = recovery;
  const level = showLevel(trouble, after);
  if (down > 0) return styled('failing', `${level}: stays down`);
  if (recoveryMs === undefined) return styled('caution', `${level}: catching up`);
  return `${level}: back ${recoveryMs === 0 ? 'at once' : `in ${formatValue(Number(recoveryMs.toPrecision(2)), 'ms')}`}`;
}
