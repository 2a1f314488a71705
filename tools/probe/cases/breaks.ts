// Answers that go wrong after the request was accepted. Unless a case asks for more, an error passes, and
// so does the whole answer from a second attempt.

import type { StreamBreak } from '../../../mock-provider/faults/fault.ts';
import type { Case } from '../case.ts';
import { answers, asksOnce, ends, hangsUp, isBilledOnce, recovers } from '../rules.ts';

const SILENCE = 'With no timer of its own, a client holds its caller and its slot for minutes, or for ever.';

function breaks(stream: StreamBreak, after = 5): Omit<Case, 'name' | 'staged' | 'mend'> {
  return {
    about: ['cut'],
    needs: 'stream',
    provider: { faults: [{ stream, after, first: 1 }] },
    rules: [ends],
  };
}

export const BREAKS: Case[] = [
  {
    name: 'connection-reset',
    staged: 'The first connection drops before any header.',
    why: 'Idle connections are closed under a client all the time, and a second attempt succeeds.',
    mend: 'Retry a connection error after a backoff.',
    about: ['neverRetried'],
    provider: { faults: [{ connection: 'reset', first: 1 }] },
    rules: [recovers()],
  },
  {
    name: 'no-headers',
    staged: 'The first request is never answered.',
    why: SILENCE,
    mend: 'Set a timeout for the first event.',
    about: ['late'],
    provider: { faults: [{ connection: 'hang', first: 1 }] },
    rules: [ends],
  },
  {
    name: 'stream-stall',
    staged: 'The first stream goes silent after 5 tokens.',
    mend: 'Set an idle timer that each event resets. A timeout on the headers does not cover the body.',
    ...breaks('stall'),
    why: SILENCE,
    about: ['late'],
  },
  {
    name: 'stream-close',
    staged: 'The first stream ends cleanly after 5 tokens, with no finish reason.',
    mend: 'Take an answer for whole only once a finish reason has come.',
    ...breaks('close'),
  },
  {
    name: 'stream-done',
    staged: 'The first stream sends its end marker after 5 tokens, with no finish reason.',
    mend: 'Go by the finish reason, not by [DONE] or message_stop.',
    ...breaks('done'),
  },
  {
    name: 'stream-reset',
    staged: 'The connection of the first stream drops after 5 tokens.',
    mend: 'Treat an error while reading as a failure, and drop the text so far before a retry.',
    ...breaks('reset'),
  },
  {
    name: 'stream-garble',
    staged: 'The first stream ends in an event that is not JSON, after 5 tokens.',
    mend: 'Fail the attempt on an event that cannot be read; do not skip it.',
    ...breaks('garble'),
  },
  {
    name: 'error-after-text',
    staged: 'The first stream sends an overload event after 5 tokens.',
    mend: 'Look for an error in every event: the status was sent before it happened.',
    ...breaks('error'),
  },
  {
    name: 'error-before-text',
    staged: 'The first stream has status 200, and an overload event before any text.',
    mend: 'Retry an overload event as you would the status that it stands for.',
    ...breaks('error', 0),
    why: 'It is a 503 in all but its status, and nothing has been shown yet, so a retry is safe.',
    about: ['neverRetried', 'empty'],
    rules: [recovers()],
  },
  {
    name: 'error-final',
    staged: 'Every stream has status 200, and then an error event that stands for a 400.',
    why: 'No retry can succeed, and each one is billed.',
    mend: 'Triage an error event by its type, as you would its status.',
    about: ['askedAgain'],
    needs: 'stream',
    provider: { faults: [{ stream: 'error', as: 400 }] },
    rules: [asksOnce, ends],
  },
  {
    name: 'slow-answer',
    staged: 'Every answer takes 12 s to start.',
    mend: 'Allow for a slow start: a timer that is too short pays for answers and gets none of them.',
    about: ['billedAgain', 'gaveUp'],
    provider: { firstTokenDelay: '12s' },
    rules: [isBilledOnce, answers],
  },
  {
    name: 'lost-answer',
    staged:
      'The first request is run and billed, but its connection drops before any header. This provider honours Idempotency-Key.',
    mend: 'Send one Idempotency-Key on every attempt. It helps only with a provider or gateway that honours it.',
    about: ['billedAgain'],
    needs: 'retry',
    provider: { firstTokenDelay: '200ms', idempotencyKeys: true },
    losesFirstAnswer: true,
    rules: [isBilledOnce, ends],
  },
  {
    name: 'cancelled',
    staged: "The caller's signal aborts after 5 tokens.",
    why: 'A call that nobody wants keeps a connection and a slot, or hands back half an answer as if it were whole.',
    mend: 'Pass the signal to fetch, and throw if it has aborted: the streams of some SDKs just end.',
    about: ['cut', 'empty', 'late', 'leftOpen'],
    provider: { faults: [{ pause: '10m', after: 5 }] },
    caller: { cancelsAfterMs: 1000 },
    rules: [asksOnce, ends, hangsUp],
  },
];
