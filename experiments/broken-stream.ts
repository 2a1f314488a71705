import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

const breaksOnce = { faults: [{ stream: 'close', after: 8, first: 1 }] };
const retry = { attempts: 2, backoff: 'exponential' } as const;
/** The client hangs up between the fifth and the sixth of 13 tokens. */
const deadline = '330ms';

export default {
  name: 'broken-stream',
  question: 'What is paid for when a stream breaks, or when the client leaves?',
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: {
    restart: { provider: breaksOnce, retry: { ...retry, partial: 'restart' } },
    keep: { provider: breaksOnce, retry: { ...retry, partial: 'keep' } },
    cancel: { provider: { afterDisconnect: 'continue' }, deadline },
    'cancel-honoured': { provider: { afterDisconnect: 'stop' }, deadline },
  },
  caveat: 'The chapter gives no figures for this, so the parameters are ours.',
  claims: [
    {
      id: 'restart-pays-twice',
      text: 'Restarting a broken stream pays for two generations',
      arm: 'restart',
      metric: 'billed',
      min: 2,
      max: 2,
    },
    {
      id: 'keep-pays-once',
      text: 'Keeping a broken stream pays for one generation',
      arm: 'keep',
      metric: 'billed',
      min: 1,
      max: 1,
    },
    {
      id: 'keep-is-partial',
      text: 'Keeping a broken stream gives partial text',
      arm: 'keep',
      metric: 'partial',
      min: 1,
    },
    {
      id: 'cancel-is-billed',
      text: 'If the provider goes on after a cancel, all 20 input and 13 output tokens are billed',
      arm: 'cancel',
      metric: 'billed_tokens',
      min: 33,
      max: 33,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['billed_tokens', 'completed'] },
    { name: 'billing', form: 'billing' },
  ],
} satisfies ScenarioInput;
