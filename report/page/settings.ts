// What was run: the envelopes, the parameters and the command.

import { stringify } from 'yaml';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { namedIn } from '../wording/labels.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { type Content, type Html, html, prose, table } from './html.ts';

const ENVELOPE_FIELDS = ['signal', 'disposition', 'preserve', 'pending'] as const;
/** The page shows these in other places. */
const NOT_PARAMETERS = ['name', 'question', 'claims', 'caveat', 'figures'];

export function envelopeTable(voice: PageVoice, record: ExperimentRecord): Html | undefined {
  const rows = Object.entries(record.scenario.arms).flatMap(([arm, { envelope, envelopes }]) => {
    const ofClasses = Object.entries(envelopes ?? {}).map(([name, own]) => ({ name, own }));
    return [...ofClasses, ...(envelope ? [{ name: undefined, own: envelope }] : [])].map(({ name, own }) => [
      [
        prose(voice.words.arm(namedIn(record, 'arms', arm))),
        name !== undefined &&
          html` <small>${voice.say('page.class', { name: voice.workClass(name) })}</small>`,
      ],
      ...ENVELOPE_FIELDS.map((field) => [
        setting(voice, field, Object(own)[field]),
        Object(own).gaps?.includes(field) && html`<small class="worse">${voice.say('envelope.gap')}</small>`,
      ]),
    ]);
  });
  if (rows.length === 0) return undefined;
  const title = voice.say('page.envelopes');
  const head = [voice.say('column.arm'), ...ENVELOPE_FIELDS.map((field) => voice.say(`envelope.${field}`))];
  return html`<h4>${title}</h4>${table(title, head, rows)}`;
}

/** In the scenario's own words. An object leads with its first value, such as a disposition's kind. */
function setting(voice: PageVoice, field: string, value: unknown): Content {
  const inline = (part: unknown): string =>
    typeof part === 'object'
      ? stringify(part, { collectionStyle: 'flow', lineWidth: 0 }).trim()
      : String(part);
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return html`<bdi>${value.join(', ')}</bdi>`;
  const [first, ...others] = Object.entries(Object(value));
  const details = others.map(([key, part]) => html`<small><bdi>${key}: ${prose(inline(part))}</bdi></small>`);
  const lead = inline(first?.[1]);
  return html`<bdi>${prose(field === 'disposition' ? voice.sayIfKnown(field, lead) : lead)}</bdi> ${details}`;
}

export function parameters(voice: PageVoice, { scenario }: ExperimentRecord): Html {
  const shown = Object.entries(scenario).filter(([key]) => !NOT_PARAMETERS.includes(key));
  return html`<details><summary>${voice.say('page.parameters')}</summary>
    <pre dir="ltr" lang="en">${stringify(Object.fromEntries(shown))}</pre></details>`;
}

export function command(voice: PageVoice, record: ExperimentRecord): Html {
  return html`<h4>${voice.say('page.command')}</h4><pre class="command" dir="ltr" lang="en">${commandLine(record.arguments)}</pre>`;
}

/** Safe to paste into a POSIX shell. */
export function commandLine(args: string[]): string {
  return ['tidegauge', 'run', ...args].map(shellWord).join(' ');
}

function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
