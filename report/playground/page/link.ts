// The state in the link's fragment, which no browser sends anywhere: `#name=gate&lang=ar&set=PATH%3DVALUE`,
// with `&at=PATH%3DVALUE&run=2` for the run that is watched, and for
// an edited scenario `&yaml=` with its text, deflated, in base64url.

import { LIMITS } from '../../../engine/scenario/limits.ts';
import type { Language } from '../../wording/wording.ts';
import type { PageState } from '../messages.ts';

export const LONGEST_LINK = 64_000;
const MOST_SETTINGS = 200;

export class BadLink extends Error {
  constructor(readonly phrase: 'badLink' | 'longLink' | 'unknownLink') {
    super(phrase);
  }
}

export function languageIn(fragment: string): Language | undefined {
  return /(?:^|&)lang=(en|ar)(?:&|$)/.exec(fragment)?.[1] as Language | undefined;
}

export async function fragmentOf(
  { name, settings, yaml, at = [], run = 1 }: PageState,
  lang: Language,
): Promise<string> {
  const fields = new URLSearchParams([
    ['name', name],
    ['lang', lang],
    ...settings.map((text) => ['set', text]),
    ...at.map((text) => ['at', text]),
  ]);
  if (run > 1) fields.set('run', String(run));
  if (yaml !== undefined) fields.set('yaml', await deflated(yaml));
  return fields.toString();
}

/** `names` are the file's experiments, of which the first is the default. */
export async function choiceIn(fragment: string, names: string[]): Promise<PageState> {
  if (fragment.length > LONGEST_LINK) throw new BadLink('longLink');
  const fields = new URLSearchParams(fragment);
  const isKnown = (key: string): boolean => ['name', 'lang', 'set', 'at', 'run', 'yaml'].includes(key);
  if (![...fields.keys()].every(isKnown) || (fields.has('lang') && !languageIn(fragment)))
    throw new BadLink('badLink');
  const [name, settings, packed] = [
    fields.get('name') ?? (names[0] as string),
    fields.getAll('set'),
    fields.get('yaml'),
  ];
  if (!names.includes(name)) throw new BadLink('unknownLink');
  const [at, run] = [fields.getAll('at'), fields.get('run')];
  if (run !== null && !/^[1-9]\d{0,5}$/.test(run)) throw new BadLink('badLink');
  const watched = { at: at.length > 0 ? at : undefined, run: run === null ? undefined : Number(run) };
  if (settings.length + at.length > MOST_SETTINGS) throw new BadLink('longLink');
  // The page shows these in a command to paste, where a control character would act as a key.
  if (settings.some((text) => /\p{Cc}/u.test(text))) throw new BadLink('badLink');
  try {
    return { name, settings, ...watched, yaml: packed === null ? undefined : await inflated(packed) };
  } catch (error) {
    throw error instanceof BadLink ? error : new BadLink('badLink');
  }
}

async function deflated(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Stops at a scenario's largest size, since a short link can inflate a thousandfold. */
function inflated(packed: string): Promise<string> {
  const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), (each) =>
    each.charCodeAt(0),
  );
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > LIMITS.fileBytes) throw new BadLink('longLink');
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .pipeThrough(limit);
  // A Response hides why its stream failed.
  return new Response(stream).text().catch(() => {
    throw new BadLink(size > LIMITS.fileBytes ? 'longLink' : 'badLink');
  });
}
