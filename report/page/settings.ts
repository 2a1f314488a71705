// What was run: the envelopes, the parameters and the command.

import { stringify } from 'yaml';
import type { ExperimentRecord } from '../../lib/results/manifest.ts';
import type { Wording } from '../specs/wording/wording.ts';
import { type Content, type Html, html, table } from './html.ts';

const ENVELOPE_FIELDS = ['signal', 'disposition', 'preserve', 'pending'] as const;
/** The page shows these in other places. */
const NOT_PARAMETERS = ['name', 'question', 'claims', 'caveat', 'figures'];

export function envelopeTable(words: Wording, { scenario }: ExperimentRecord): Html | undefined {
  const rows = Object.entries(scenario.arms).flatMap(([arm, { envelope, envelopes }]) => {
    const ofClasses = Object.entries(envelopes ?? {}).map(([name, own]) => ({ name, own }));
    return [...ofClasses, ...(envelope ? [{ name: undefined, own: envelope }] : [])].map(({ name, own }) => [
      [
        words.verbatim(arm),
        name !== undefined && html` <small>${words.say('class', { name: words.quoted(name) })}</small>`,
      ],
      ...ENVELOPE_FIELDS.map((field) => [
        setting(Object(own)[field]),
        Object(own).gaps?.includes(field) && html`<small class="worse">${words.say('envelope.gap')}</small>`,
      ]),
    ]);
  });
  if (rows.length === 0) return undefined;
  const title = words.say('page.envelopes');
  const head = [words.say('column.arm'), ...ENVELOPE_FIELDS.map((field) => words.say(`envelope.${field}`))];
  return html`<h3>${title}</h3>${table(title, head, rows)}`;
}

/** In the scenario's own words. An object leads with its first value, such as a disposition's kind. */
function setting(value: unknown): Content {
  const inline = (part: unknown): string =>
    typeof part === 'object'
      ? stringify(part, { collectionStyle: 'flow', lineWidth: 0 }).trim()
      : String(part);
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return html`<bdi>${value.join(', ')}</bdi>`;
  const [first, ...others] = Object.entries(Object(value));
  const details = others.map(([key, part]) => html`<small><bdi>${key}: ${inline(part)}</bdi></small>`);
  return html`<bdi>${inline(first?.[1])}</bdi> ${details}`;
}

export function parameters(words: Wording, { scenario }: ExperimentRecord): Html {
  const shown = Object.entries(scenario).filter(([key]) => !NOT_PARAMETERS.includes(key));
  return html`<details><summary>${words.say('page.parameters')}</summary>
    <pre dir="ltr" lang="en">${stringify(Object.fromEntries(shown))}</pre></details>`;
}

export function command(words: Wording, record: ExperimentRecord): Html {
  const line = ['tidegauge', 'run', ...record.arguments].map(shellWord).join(' ');
  return html`<h3>${words.say('page.command')}</h3><pre class="command" dir="ltr" lang="en">${line}</pre>`;
}

/** Safe to paste into a POSIX shell. */
function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
