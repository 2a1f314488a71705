// Sound answers, which a client has only to read.

import type { Case } from '../case.ts';
import { answers, asksOnce } from '../rules.ts';

const READS_WHOLE: Pick<Case, 'about' | 'rules'> = {
  about: ['empty', 'cut', 'damaged', 'invented', 'gaveUp', 'askedAgain'],
  rules: [answers, asksOnce],
};

/** A client that fails this gets no credit for an error in any other case. */
export const CONTROL: Case = {
  name: 'healthy',
  staged: 'A whole answer, with no fault.',
  why: 'The other cases mean nothing unless the client can read a sound answer from this provider.',
  mend: 'Send one chat request to the base URL that the probe gives, and return the text of its answer.',
  about: ['noRequest', 'gaveUp', 'empty', 'invented'],
  rules: [answers, asksOnce],
};

export const READING: Case[] = [
  CONTROL,
  {
    name: 'crlf',
    staged: 'A stream whose lines end in CRLF.',
    why: 'Some servers and proxies frame events this way, and a parser that looks for two LFs sees none.',
    mend: 'End a line at LF, CRLF or CR, or use an SSE parser.',
    ...READS_WHOLE,
    needs: 'stream',
    provider: { lineEnding: 'crlf' },
  },
  {
    name: 'split-bytes',
    staged: 'A stream that arrives a byte at a time, with characters of several bytes.',
    why: 'The network splits bytes anywhere, also inside an event or a character.',
    mend: 'Decode with one streaming decoder, and keep an unfinished line for the next piece.',
    ...READS_WHOLE,
    needs: 'stream',
    provider: { splitBytes: 1 },
  },
  {
    name: 'keep-alive',
    staged: 'A pause of 3 s in the answer, filled with keep-alives.',
    why: 'A comment or a ping is not an event to parse, nor a reason to ask again.',
    mend: 'Skip comment lines and ping events, and let them reset the idle timer.',
    ...READS_WHOLE,
    needs: 'stream',
    provider: { faults: [{ pause: '3s', after: 4, keepAlive: '250ms' }] },
  },
  {
    name: 'content-parts',
    staged: 'An answer whose content is a list of typed parts.',
    why: 'Some compatible servers send this, and a client that expects a string joins objects or finds no text.',
    mend: 'Where content is a list, read the text of its text parts.',
    ...READS_WHOLE,
    provider: { contentParts: true },
  },
];
