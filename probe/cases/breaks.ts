// Answers that go wrong after the request was accepted. Unless a case asks for more, an error passes, and
// so does the whole answer from a second attempt.

import type { StreamBreak } from '../../mock-provider/faults/fault.ts';
import type { Case } from '../case.ts';
import { answers, asksOnce, ends, hangsUp, isBilledOnce } from '../rules.ts';

const CUT = 'Half an answer that is taken for whole gets saved, shown or acted on, and nobody is told.';
const SILENCE = 'With no timer of its own, a client holds its caller and its slot for minutes, or for ever.';
const TWICE = 'The provider runs and bills a request even if the client has left.';
const KEY =
  'Send one Idempotency-Key on every attempt where the provider honours it; elsewhere, do not retry a request that may have run.';

function breaks(stream: StreamBreak, after = 5): Pick<Case, 'provider' | 'rules'> {
  return { provider: { faults: [{ stream, after, first: 1 }] }, rules: [ends] };
}

export const BREAKS: Case[] = [
  {
    name: 'connection-reset',
    staged: 'The first connection drops before any header.',
    why: 'Idle connections are closed under a client all the time, and a second attempt succeeds.',
    mend: 'Retry a connection error after a backoff.',
    provider: { faults: [{ connection: 'reset', first: 1 }] },
    rules: [answers],
  },
  {
    name: 'no-headers',
    staged: 'The first request is never answered.',
    why: SILENCE,
    mend: 'Set a timeout for the first event.',
    provider: { faults: [{ connection: 'hang', first: 1 }] },
    rules: [ends],
  },
  {
    name: 'stream-stall',
    staged: 'The first stream goes silent after 5 tokens.',
    why: SILENCE,
    mend: 'Set an idle timer that each event resets. A timeout on the headers does not cover the body.',
    ...breaks('stall'),
  },
  {
    name: 'stream-close',
    staged: 'The first stream ends cleanly after 5 tokens, with no finish reason.',
    why: CUT,
    mend: 'Take an answer for whole only once a finish reason has come.',
    ...breaks('close'),
  },
  {
    name: 'stream-done',
    staged: 'The first stream sends its end marker after 5 tokens, with no finish reason.',
    why: CUT,
    mend: 'Go by the finish reason, not by [DONE] or message_stop.',
    ...breaks('done'),
  },
  {
    name: 'stream-reset',
    staged: 'The connection of the first stream drops after 5 tokens.',
    why: CUT,
    mend: 'Treat an error while reading as a failure, and drop the text so far before a retry.',
    ...breaks('reset'),
  },
  {
    name: 'stream-garble',
    staged: 'The first stream ends in an event that is not JSON, after 5 tokens.',
    why: CUT,
    mend: 'Fail the attempt on an event that cannot be read; do not skip it.',
    ...breaks('garble'),
  },
  {
    name: 'error-after-text',
    staged: 'The first stream sends an overload event after 5 tokens.',
    why: CUT,
    mend: 'Look for an error in every event: the status was sent before it happened.',
    ...breaks('error'),
  },
  {
    name: 'error-before-text',
    staged: 'The first stream has status 200, and an overload event before any text.',
    why: 'It is a 503 in all but its status, and nothing has been shown yet, so a retry is safe.',
    mend: 'Retry an overload event as you would the status that it stands for.',
    ...breaks('error', 0),
    rules: [answers],
  },
  {
    name: 'max-tokens',
    staged: 'Every answer stops after 5 tokens, with the finish reason for max_tokens.',
    why: CUT,
    mend: 'Report a finish reason of length or max_tokens. The same request would be cut again.',
    maxTokens: 5,
    rules: [asksOnce, ends],
  },
  {
    name: 'slow-answer',
    staged: 'Every answer takes 12 s to start.',
    why: TWICE,
    mend: `Allow for a slow start. ${KEY}`,
    provider: { firstTokenDelay: '12s' },
    rules: [isBilledOnce, ends],
  },
  {
    name: 'lost-answer',
    staged: 'The first request is run and billed, but its connection drops before any header.',
    why: TWICE,
    mend: KEY,
    provider: { firstTokenDelay: '200ms' },
    losesFirstAnswer: true,
    rules: [isBilledOnce, ends],
  },
  {
    name: 'cancelled',
    staged: "The caller's signal aborts after 5 tokens.",
    why: 'A call that nobody wants keeps a connection and a slot, or hands back half an answer as if it were whole.',
    mend: 'Pass the signal to fetch, and throw if it has aborted: the streams of some SDKs just end.',
    provider: { faults: [{ pause: '10m', after: 5 }] },
    caller: { cancelsAfterMs: 1000 },
    rules: [asksOnce, ends, hangsUp],
  },
];
