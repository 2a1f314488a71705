// What was run: the envelopes, the parameters and the command.

import { stringify } from 'yaml';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { namedIn } from '../wording/labels.ts';
import { readable } from '../wording/names.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { type Content, type Html, html, prose, table } from './html.ts';

const ENVELOPE_FIELDS = ['signal', 'disposition', 'preserve', 'pending'] as const;
/** The scenario chooses the values of these, so they are never translated. */
const NAMES = ['location', 'owner', 'destination', 'tag'];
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
        setting(voice, Object(own)[field]),
        Object(own).gaps?.includes(field) && html`<small class="worse">${voice.say('envelope.gap')}</small>`,
      ]),
    ]);
  });
  if (rows.length === 0) return undefined;
  const title = voice.say('page.envelopes');
  const head = [voice.say('column.arm'), ...ENVELOPE_FIELDS.map((field) => voice.say(`envelope.${field}`))];
  return html`<h4>${title}</h4>${table(title, head, rows)}`;
}

/** An object leads with its first value, such as a disposition's kind. */
function setting(voice: PageVoice, value: unknown): Content {
  const word = (text: unknown): string => voice.sayIfKnown('envelope-word', String(text));
  const part = (key: string, own: unknown): Content => {
    if (typeof own === 'object') return setting(voice, own);
    if (key === 'kind') return voice.sayIfKnown('disposition', String(own));
    return NAMES.includes(key)
      ? html`<code>${voice.verbatim(String(own))}</code>`
      : word(readable(String(own)));
  };
  if (Array.isArray(value)) return voice.words.list(value.map(word));
  const [first, ...others] = Object.entries(value ?? {});
  const details = others.map(([key, own]) => html`<small>${word(key)}: ${part(key, own)}</small>`);
  return first && html`${part(...first)} ${details}`;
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
