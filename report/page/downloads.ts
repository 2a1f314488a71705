// A download is a link into the result folder that also carries its file, so that it still works when the
// page has been sent on alone.

import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { PageVoice } from '../wording/page-voice.ts';
import { type Html, html } from './html.ts';

const LARGEST_CARRIED = 500_000;

/** `path` is the file's place in the result folder. Should it be missing, the error opens in another tab. */
export function downloadLink(path: string[], label: string, content?: string | Buffer): Html {
  const href = path.map(encodeURIComponent).join('/');
  const name = path.filter((part) => part !== 'figures').join('-');
  const carried = content !== undefined && html` data-gzip="${gzipSync(content).toString('base64')}"`;
  return html`<a href="${href}" download="${name}" target="_blank"${carried}><bdi>${label}</bdi></a>`;
}

/** Nothing, if the folder has no such table. */
export async function tableLink(
  voice: PageVoice,
  dir: string,
  path: string[],
  carry = true,
): Promise<Html | undefined> {
  const file = join(dir, ...path);
  const size = (await stat(file).catch(() => undefined))?.size;
  if (size === undefined) return undefined;
  const name = path.at(-1) as string;
  if (carry && size <= LARGEST_CARRIED) return downloadLink(path, name, await readFile(file));
  return html`<span>${downloadLink(path, name)} (${voice.say('page.in-folder')})</span>`;
}

export function downloads(voice: PageVoice, links: (Html | undefined)[]): Html {
  return html`<p class="downloads"><span>${voice.say('page.download')}</span>${links}</p>`;
}
