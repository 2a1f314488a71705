import { describeBounds } from '../../engine/judge/expectations.ts';
import { type Claim, VERDICTS } from '../../engine/results/claim.ts';
import { rankedMisses } from '../../engine/results/claim-misses.ts';
import { countedOnce, tallyClaims } from '../../engine/results/claim-tally.ts';
import { isYesOrNo, unitOf } from '../../engine/results/claim-value.ts';
import { groupBy } from '../../engine/results/groups.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { assumptionsOf, causeOf, claimIn, claimValue, outcomeOf, writtenCause } from '../wording/claim.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { anchorOf, type DrawnExperiment, headingOf } from './drawn.ts';
import { type Content, type Html, html, prose, table } from './html.ts';

/** Each source apart, and then every claim that does not reproduce as stated, the furthest off first. */
export function tallySection(voice: PageVoice, drawn: DrawnExperiment[], download: Html): Content {
  const all = drawn.flatMap(({ experiment }) => experiment.claims);
  if (all.length === 0) return undefined;
  const head = [
    voice.say('column.source'),
    ...VERDICTS.map((verdict) => voice.say(`verdict.${verdict}`)),
    voice.say('column.total'),
  ];
  const rows = tallyClaims(all).map(({ source, kind, verdicts, total }) => [
    html`${voice.say(`source.${source ?? 'unknown'}`)}${voice.say('comma')}<span class="kind">${voice.say(`tally.${kind}`)}</span>`,
    ...VERDICTS.map((verdict) =>
      verdicts[verdict] ? html`<span class="verdict ${verdict}">${verdicts[verdict]}</span>` : 0,
    ),
    total,
  ]);
  const byExperiment = (some: ClaimRow[]): Html[] =>
    groupBy(some, ({ experiment }) => experiment).map((own) =>
      verdictGroup(
        voice,
        drawn.find(({ experiment }) => experiment.record.name === own[0]?.experiment) as DrawnExperiment,
        own,
      ),
    );
  const misses = byExperiment(rankedMisses(all));
  const assumed = byExperiment(countedOnce(all).filter((row) => row.assumed && row.verdict === 'reproduced'));
  const title = voice.say('page.tally');
  return html`<section id="claims"><h2>${title}</h2><div class="tally">${table(title, head, rows)}</div>
    <p class="note">${voice.say('page.tally-note')}</p>${download}<h2>${voice.say('page.misses')}</h2>
    ${misses.length > 0 ? [html`<p class="note">${voice.say('page.misses-note')}</p>`, misses] : html`<p>${voice.say('page.no-misses')}</p>`}
    ${assumed.length > 0 && html`<h2>${voice.say('page.assumed')}</h2>${assumed}`}</section>`;
}

/** Some verdicts of one experiment, under what they take for granted. Those with one cause stand together above it. */
function verdictGroup(voice: PageVoice, drawn: DrawnExperiment, rows: ClaimRow[]): Html {
  const { words } = voice;
  const { record } = drawn.experiment;
  const items = groupBy(rows, (row) => writtenCause(words, record, row) ?? row.id).map((alike) => {
    const cause = writtenCause(words, record, alike[0] as ClaimRow);
    const lines = alike.map((row) =>
      claimLine(voice, drawn, row, html`<p class="found">${prose(outcomeOf(words, record, row))}</p>`),
    );
    return html`<li>${lines}${cause && html`<p class="cause">${prose(cause)}</p>`}</li>`;
  });
  return html`<h3>${headingOf(words, drawn)}</h3>${assumptionsNote(voice, drawn, rows)}
    <ul class="claims">${items}</ul>`;
}

function assumptionsNote({ words }: PageVoice, { experiment }: DrawnExperiment, rows: ClaimRow[]): Content {
  const text = assumptionsOf(words, experiment.record, rows).join(' ');
  return text && html`<p class="note">${prose(text)}</p>`;
}

export function claimList(voice: PageVoice, drawn: DrawnExperiment): Content {
  const items = drawn.experiment.claims.map((row) => {
    const claim = claimIn(drawn.experiment.record, row);
    const numbers =
      claim && !isYesOrNo(claim) && html`<p class="numbers">${numbersOf(voice, claim, row)}</p>`;
    return html`<li>${claimLine(voice, drawn, row, numbers)}
      <p class="cause">${prose(causeOf(voice.words, drawn.experiment.record, row))}</p></li>`;
  });
  return (
    items.length > 0 &&
    html`<h4>${voice.say('page.claims')}</h4>${assumptionsNote(voice, drawn, drawn.experiment.claims)}
    <ul class="claims">${items}</ul>`
  );
}

/** The verdict, and the claim as a link to its figure. */
function claimLine(voice: PageVoice, drawn: DrawnExperiment, row: ClaimRow, after: Content): Html {
  const { experiment, figures } = drawn;
  const claim = claimIn(drawn.experiment.record, row);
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
      show(low) !== show(high) &&
      voice.say('claim.interval', { range: words.range(low, high, unitOf(claim)) }),
  ];
  return parts.map((part) => part && html`<span>${prose(part)}</span> `);
}
