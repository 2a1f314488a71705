import { describeBounds } from '../../engine/judge/expectations.ts';
import { type Claim, VERDICTS } from '../../engine/results/claim.ts';
import { countedOnce, tallyClaims } from '../../engine/results/claim-tally.ts';
import { isYesOrNo, unitOf } from '../../engine/results/claim-value.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { causeOf, claimValue } from '../wording/claim.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { anchorOf, type DrawnExperiment } from './drawn.ts';
import { type Content, type Html, html, prose, table } from './html.ts';

/** Each source apart, and then every claim that does not reproduce as stated, with its cause. */
export function tallySection(voice: PageVoice, drawn: DrawnExperiment[], download: Html): Content {
  const all = drawn.flatMap(({ experiment }) => experiment.claims);
  if (all.length === 0) return undefined;
  const head = [
    voice.say('column.source'),
    ...VERDICTS.map((verdict) => voice.say(`verdict.${verdict}`)),
    voice.say('column.assumed'),
  ];
  const rows = tallyClaims(all).map(({ source, kind, verdicts, assumed }) => [
    html`${voice.say(`source.${source ?? 'unknown'}`)}${voice.say('comma')}<span class="kind">${voice.say(`tally.${kind}`)}</span>`,
    ...VERDICTS.map((verdict) =>
      verdicts[verdict] ? html`<span class="verdict ${verdict}">${verdicts[verdict]}</span>` : 0,
    ),
    assumed,
  ]);
  const misses = drawn.flatMap((each) => missesOf(voice, each));
  const title = voice.say('page.tally');
  return html`<section id="claims"><h2>${title}</h2><div class="tally">${table(title, head, rows)}</div>
    <p class="note">${voice.say('page.tally-note')}</p>${download}<h2>${voice.say('page.misses')}</h2>
    ${misses.length > 0 ? html`<ul class="claims">${misses}</ul>` : html`<p>${voice.say('page.no-misses')}</p>`}</section>`;
}

/** Claims that miss for one cause stand together above it. */
function missesOf(voice: PageVoice, drawn: DrawnExperiment): Html[] {
  const { words } = voice;
  const { experiment } = drawn;
  const byCause = new Map<string, Html[]>();
  for (const row of countedOnce(experiment.claims).filter(({ verdict }) => verdict !== 'reproduced')) {
    const claim = claimOf(drawn, row);
    // A cause that was written down holds only for the experiment as it was written.
    const written = experiment.settings.length === 0 && claim?.cause;
    const cause = written ? words.local(written) : causeOf(words, experiment.record, row);
    const stated = row.measured_as_stated;
    const found =
      written &&
      stated !== undefined &&
      !isYesOrNo(claim) &&
      html` <small>${prose(voice.say('claim.as-stated', { value: claimValue(words, claim, stated) }))}</small>`;
    byCause.set(cause, [...(byCause.get(cause) ?? []), claimLine(voice, drawn, row, found)]);
  }
  return [...byCause].map(([cause, lines]) => html`<li>${lines}<p class="cause">${prose(cause)}</p></li>`);
}

export function claimList(voice: PageVoice, drawn: DrawnExperiment): Content {
  const items = drawn.experiment.claims.map((row) => {
    const claim = claimOf(drawn, row);
    const numbers =
      claim && !isYesOrNo(claim) && html`<p class="numbers">${numbersOf(voice, claim, row)}</p>`;
    return html`<li>${claimLine(voice, drawn, row, numbers)}
      <p class="cause">${prose(causeOf(voice.words, drawn.experiment.record, row))}</p></li>`;
  });
  return items.length > 0 && html`<h4>${voice.say('page.claims')}</h4><ul class="claims">${items}</ul>`;
}

function claimOf({ experiment }: DrawnExperiment, row: ClaimRow): Claim | undefined {
  return experiment.record.scenario.claims.find(({ id }) => id === row.id);
}

/** The verdict, and the claim as a link to its figure. */
function claimLine(voice: PageVoice, drawn: DrawnExperiment, row: ClaimRow, after: Content): Html {
  const { experiment, figures } = drawn;
  const claim = claimOf(drawn, row);
  const figure = figures.find(({ name }) => name === claim?.figure) ?? figures[0];
  return html`<span class="verdict ${row.verdict}">${voice.say(`verdict.${row.verdict}`)}</span>
    <div><a href="#${anchorOf(experiment.record.name, figure?.name)}">${prose(voice.words.local(claim?.text ?? row.claim))}</a>
    ${Boolean(row.assumed) && html`<span class="verdict caution">${voice.say('claim.assumed')}</span>`}${after}</div>`;
}

function numbersOf(
  voice: PageVoice,
  claim: Claim,
  { published, measured, low, high, clock }: ClaimRow,
): Content {
  const { words } = voice;
  const show = (value: number): string => claimValue(words, claim, value);
  const parts = [
    published === undefined
      ? voice.say('claim.claimed', { value: describeBounds(claim.min, claim.max, show, voice) })
      : voice.say('claim.published', { value: show(published) }),
    measured !== undefined &&
      voice.say('claim.found', { value: show(measured), clock: words.sayIfKnown('clock', clock) }),
    low !== undefined &&
      high !== undefined &&
      low !== high &&
      voice.say('claim.interval', { range: words.range(low, high, unitOf(claim)) }),
  ];
  return parts.map((part) => part && html`<span>${prose(part)}</span> `);
}
