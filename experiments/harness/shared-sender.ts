import type { ScenarioInput } from './scenario/schema.ts';

/**
 * The chapter's clients live in one process, which sends their requests one after another. Without that
 * noise, an unjittered herd would take the same time in every run. The mean is fitted to the chapter.
 */
export const SHARED_SENDER = {
  network: { dispatch: '0.4ms' },
  fitted: ['network.dispatch'],
} satisfies Partial<ScenarioInput>;
