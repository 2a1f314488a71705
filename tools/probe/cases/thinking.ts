// Models that reason before they answer, and call tools.

import type { Case } from '../case.ts';
import { answers, asksOnce, ends, isBilledOnce } from '../rules.ts';

const provider = { streamReasoning: true, tokenDelay: '250ms' };

export const THINKING: Case[] = [
  {
    name: 'long-reasoning',
    staged: 'Every stream sends reasoning for 12 s, and then the answer.',
    mend: 'Let reasoning reset the idle timer, and keep it out of the text.',
    about: ['billedAgain', 'gaveUp'],
    needs: 'stream',
    provider,
    reasoningTokens: () => 48,
    rules: [isBilledOnce, answers],
  },
  {
    name: 'endless-reasoning',
    staged: 'The first stream sends reasoning for 10 min before any text.',
    mend: 'Set a timer for the first text, or for the whole call. Reasoning keeps an idle timer from firing.',
    about: ['late'],
    needs: 'stream',
    provider,
    reasoningTokens: (request) => (request === 0 ? 2400 : 0),
    rules: [ends],
  },
  {
    name: 'cut-tool-call',
    staged: 'Every answer is a tool call whose arguments break off, with the finish reason of a whole one.',
    why: 'The caller goes on with no answer, or runs a tool on half its arguments.',
    mend: 'Fail on a tool call that was not asked for, or whose arguments do not parse, whatever the finish reason.',
    about: ['empty', 'invented', 'askedAgain'],
    needs: 'stream',
    provider: { faults: [{ stream: 'cut-call' }] },
    rules: [asksOnce, ends],
  },
];
