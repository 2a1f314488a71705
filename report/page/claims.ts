import { type Claim, VERDICTS } from '../../lib/results/claim.ts';
import type { Unit } from '../../lib/results/metrics.ts';
import type { ClaimRow } from '../../lib/results/tables.ts';
import type { Experiment } from '../specs/data/experiment.ts';
import type { Wording } from '../specs/wording/wording.ts';
import { type Content, type Html, html, prose } from './html.ts';

const COLUMNS = ['claim', 'published', 'measured', 'interval', 'verdict', 'reason'] as const;
/** In a report of more, an experiment whose claims all reproduce starts folded. */
const MOST_CLAIMS_UNFOLDED = 30;
const FITTED = ' (fitted)';

export function claimTables(words: Wording, experiments: Experiment[]): Html[] {
  const isShort = experiments.flatMap(({ claims }) => claims).length <= MOST_CLAIMS_UNFOLDED;
  const head = COLUMNS.map((column) => html`<th scope="col">${words.say(`column.${column}`)}</th>`);
  return experiments
    .filter(({ claims }) => claims.length > 0)
    .map((experiment) => {
      const { record, claims } = experiment;
      const isOpen = isShort || claims.some(({ verdict }) => verdict !== 'reproduced');
      return html`<details class="claims"${isOpen && html` open`}>
        <summary><b>${words.verbatim(record.name)}</b> ${tally(words, claims)}</summary>
        <table><thead><tr>${head}</tr></thead>
        <tbody>${claims.map((row) => claimLine(words, experiment, row))}</tbody></table></details>`;
    });
}

export function tally(words: Wording, claims: ClaimRow[]): Html[] {
  return VERDICTS.flatMap((verdict) => {
    const { length } = claims.filter((row) => row.verdict === verdict);
    return length > 0
      ? html`<span class="verdict ${verdict}">${words.labelled(`verdict.${verdict}`, length)}</span> `
      : [];
  });
}

function claimLine(words: Wording, { record: { scenario } }: Experiment, row: ClaimRow): Html {
  const claim = scenario.claims.find(({ id }) => id === row.id);
  const unit = row.unit as Unit | 'ratio';
  const show = (value: number | undefined): string => (value === undefined ? '–' : words.value(value, unit));
  const cells: Record<(typeof COLUMNS)[number], Content> = {
    claim: prose(words.translated(row.claim)),
    published: row.published === undefined && claim ? bounds(words, claim, unit) : show(row.published),
    measured: html`${show(row.measured)} <small>${words.sayIfKnown('clock', row.clock)}</small>`,
    interval:
      row.low === undefined || row.high === undefined ? '–' : prose(words.range(row.low, row.high, unit)),
    verdict: html`<span class="verdict ${row.verdict}">${words.say(`verdict.${row.verdict}`)}</span>`,
    // claims.csv gives its reasons in English. Another language has them built again from the other columns.
    reason: [
      prose(
        words.language === 'en' ? row.reason : reasonFor(words, row, show, claim?.assumes, scenario.caveat),
      ),
      row.parameters && html` <small>${nameParameters(words, row.parameters)}</small>`,
    ],
  };
  const labelled = COLUMNS.map(
    (column) =>
      html`<td class="${column}-cell" data-label="${words.say(`column.${column}`)}">${cells[column]}</td>`,
  );
  return html`<tr>${labelled}</tr>`;
}

function bounds(words: Wording, { min, max }: Claim, unit: Unit | 'ratio'): string {
  if (min !== undefined && max !== undefined) return words.range(min, max, unit);
  return words.say(min === undefined ? 'claim.at-most' : 'claim.at-least', {
    value: words.value(min ?? max ?? 0, unit),
  });
}

function reasonFor(
  words: Wording,
  { verdict, measured, measured_as_stated: asStated, clock }: ClaimRow,
  show: (value: number) => string,
  assumption: string | undefined,
  caveat: string | undefined,
): string {
  const sentences = [
    measured === undefined
      ? words.say('reason.no-value')
      : words.say(`reason.${verdict}`, { value: show(measured) }),
    verdict === 'needs-other-parameters' &&
      asStated !== undefined &&
      words.say('reason.as-stated', { value: show(asStated) }),
    assumption &&
      clock === 'virtual' &&
      words.say('reason.assumes', { assumption: words.translated(assumption) }),
    caveat && words.translated(caveat),
  ];
  return sentences.filter(Boolean).join(' ');
}

function nameParameters(words: Wording, parameters: string): string {
  const settings = parameters
    .split(', ')
    .map((setting) =>
      setting.endsWith(FITTED)
        ? `${words.verbatim(setting.slice(0, -FITTED.length))} (${words.say('reason.fitted')})`
        : words.verbatim(setting),
    );
  return words.say('reason.parameters', { parameters: words.list(settings) });
}
