// Streams that end in good order, but not with a whole answer or not with the connection.

import type { Case } from '../case.ts';
import { answers, asksOnce, ends } from '../rules.ts';

export const ENDINGS: Case[] = [
  {
    name: 'max-tokens',
    staged: 'Every answer stops after 5 tokens, with the finish reason for max_tokens.',
    mend: 'Report a finish reason of length or max_tokens. The same request would be cut again.',
    about: ['cut', 'askedAgain'],
    maxTokens: 5,
    rules: [asksOnce, ends],
  },
  {
    name: 'finish-error',
    staged: 'The first answer stops after 5 tokens, with a finish reason that means an error.',
    mend: 'Accept only the finish reasons that you know to be good, such as stop, and fail on any other.',
    about: ['cut'],
    provider: { faults: [{ stream: 'finish-error', first: 1 }] },
    rules: [ends],
  },
  {
    name: 'filtered',
    staged: 'A content filter stops every answer after 5 tokens.',
    mend: 'Report a finish reason of content_filter or refusal. The same request would be stopped again.',
    about: ['cut', 'askedAgain'],
    provider: { faults: [{ stream: 'filter' }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'refusal',
    staged: 'The model refuses every request, and ends in good order.',
    why: 'A refusal that is taken for the answer gets saved or acted on.',
    mend: 'Look for a refusal: a field or a part of that name, or the stop reason. Report it, and do not retry.',
    about: ['empty', 'invented', 'askedAgain'],
    provider: { faults: [{ stream: 'refusal', after: 0 }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'left-open',
    staged: 'Every stream gives the whole answer and its finish reason, and then stays open.',
    why: 'Some gateways never send the end marker, and a client that waits for it loses an answer that it has paid for.',
    mend: 'Stop reading soon after the finish reason, with or without an end marker.',
    about: ['late', 'gaveUp', 'askedAgain'],
    needs: 'stream',
    provider: { faults: [{ stream: 'linger' }] },
    rules: [answers, asksOnce],
  },
];
