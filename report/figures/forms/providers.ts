// Each arm's requests as one bar, divided by the provider that they went to.

import { mean, sum } from 'simple-statistics';
import { groupRows, keyOf } from '../../../engine/results/groups.ts';
import { axis, gridless } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { SERIES_COLOURS } from '../chart/palette.ts';
import { beside, panel } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { extremes, type FormInput, provenance } from './form-input.ts';
import { SHARE_COLUMN, shareColumn } from './share-column.ts';
import { type BarPart, barRows, stackedBar } from './stacked-bar.ts';
import { type Strip, withHeading } from './strips.ts';

const PANEL_GAP = 48;

export async function providers(input: FormInput): Promise<Chart> {
  const { experiment, figure, words } = input;
  // providers.csv does not tell the classes of work apart.
  const { groups, strips, leftOut, chartRows, y, gutter, labels } = barRows({
    ...input,
    figure: { ...figure, byClass: false },
  });
  const partsOf = partsReader(input);
  const total = (strip: Strip): number => sum(partsOf(strip).map(({ size }) => size));
  const x = axis(words, {
    length: plotWidth(words.frame, gutter + SHARE_COLUMN + PANEL_GAP),
    values: strips.map(total),
    unit: 'count',
    title: words.metric('requests'),
  });
  const bars = chartRows.flatMap((row) => stackedBar(words, row, x, partsOf(row.item)));

  const firstPart = (strip: Strip): BarPart => partsOf(strip)[0] as BarPart;
  const firstShare = (strip: Strip): number => firstPart(strip).size / (total(strip) || 1);
  const clause = (strip: Strip): string => {
    const values = { arm: words.quotedArm(strip.arm), share: words.share(firstShare(strip)) };
    return withHeading(
      groups,
      strip,
      words.say('finding.providers', { ...values, provider: firstPart(strip).name }),
    );
  };
  return {
    title: words.titleClauses(extremes(strips, firstShare).reverse().map(clause)),
    caption: [
      ...provenance(input, [{ clock: experiment.mainClock, n: experiment.record.scenario.runs }]),
      ...leftOut,
    ],
    notes: [words.say('caption.providers'), words.say('caption.pooled')],
    description: [`${words.clauses(strips.map(clause))}.`],
    key: partsOf(strips[0] as Strip).map(({ name, fill }) => ({
      label: name,
      shape: SHAPES.bar,
      colour: fill,
    })),
    gutter,
    rows: [
      beside(
        [
          panel(words, { x: gridless(x), y, layers: [...labels, ...bars] }),
          shareColumn(words, 'incomplete', chartRows, y),
        ],
        PANEL_GAP,
      ),
    ],
  };
}

/** A scenario that names no providers has one, which got every request. */
function partsReader({ experiment, words }: FormInput): (strip: Strip) => BarPart[] {
  const names = [...new Set(experiment.providerRows.map(({ provider }) => provider))];
  const byKey = new Map(groupRows(experiment.providerRows).map((group) => [keyOf(group), group.rows]));
  const part = (name: string, rows: { requests?: number }[], index: number): BarPart => {
    const size = mean(rows.map(({ requests = 0 }) => requests));
    const fill = SERIES_COLOURS[index % SERIES_COLOURS.length] as string;
    return { name, size, value: words.value(size), fill, ink: 'white' };
  };
  return ({ point, arm, clock, rows }) => {
    if (names.length === 0) return [part(words.say('key.only-provider'), rows, 0)];
    const all = byKey.get(keyOf({ point, arm: arm.name, clock })) ?? [];
    return names.map((name, index) =>
      part(
        words.quoted(name),
        all.filter(({ provider }) => provider === name),
        index,
      ),
    );
  };
}
