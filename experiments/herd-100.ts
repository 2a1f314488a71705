import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';

const retry = { attempts: 'unlimited', retryAfter: 'ignore' } as const;

function publishedRuns(
  arm: string,
  wording: string,
  seconds: number[],
): NonNullable<ScenarioInput['claims']> {
  return seconds.map((time, index) => ({
    id: `${arm}-run-${index + 1}`,
    text: `${wording}, run ${index + 1} of 3 takes ${time} s`,
    arm,
    metric: 'wall_ms',
    published: Math.round(time * 1000),
    together: arm,
  }));
}

export default {
  name: 'herd-100',
  question: 'How much does jitter matter when 100 clients are refused at once?',
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  fitted: [...SHARED_SENDER.fitted, 'arms.no-jitter.retry.retryAfter', 'arms.jitter.retry.retryAfter'],
  workload: { herd: 100 },
  arms: {
    'no-jitter': { retry: { ...retry, backoff: 'exponential' } },
    jitter: { retry: { ...retry, backoff: 'full-jitter' } },
  },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '1ms'] },
  caveat:
    "Both arms ignore Retry-After, unlike the chapter's client: obeying it, no herd of 100 ends in 2 s.",
  claims: [
    ...publishedRuns('no-jitter', 'Without jitter', [65.6, 245.7, 225.6]),
    {
      id: 'no-jitter-peak',
      text: 'Without jitter, up to 97 retries fall in one 50 ms window',
      arm: 'no-jitter',
      metric: 'peak_retries_50ms',
      published: 97,
      together: 'no-jitter',
    },
    ...publishedRuns('jitter', 'With jitter', [2.2, 2.3, 1.8]),
    {
      id: 'jitter-peak',
      text: 'With jitter, about 30 retries fall in one 50 ms window',
      arm: 'jitter',
      metric: 'peak_retries_50ms',
      published: 30,
      together: 'jitter',
    },
    {
      id: 'sooner',
      text: 'Jitter ends the herd about 100× sooner',
      arm: 'no-jitter',
      metric: 'wall_ms',
      dividedBy: { arm: 'jitter' },
      published: 100,
    },
    {
      id: 'requests',
      text: 'Jitter needs under half the requests',
      arm: 'jitter',
      metric: 'requests',
      dividedBy: { arm: 'no-jitter' },
      max: 0.5,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms', 'peak_retries_50ms', 'requests'] },
    { name: 'herd', form: 'herd', at: { 'provider.tokenDelay': '1ms' } },
  ],
} satisfies ScenarioInput;
