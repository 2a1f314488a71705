import { expect, test } from 'vitest';
import retryStorm from '../../experiments/retry-storm.ts';
import selfHosted from '../../experiments/self-hosted.ts';
import { stressed } from './testing/stressing.ts';
import { stressLead } from './words.ts';

/** The experiment with steady traffic and no fault. */
function untroubled({ provider: { faults, ...provider }, network, workload, arms, runs }, poisson) {
  const { classes, ...sizes } = workload;
  return { runs, provider, network, workload: { ...sizes, poisson }, arms };
}

async function armsThatStayDown(scenario) {
  const budget = 25 * Object.keys(scenario.arms).length;
  const { result } = await stressed(scenario, { only: ['spike'], budget });
  console.log(
    JSON.stringify(
      result.margins.map(({ arm, survives, breaks, recovery }) => [arm, survives, breaks, recovery]),
    ),
  );
  expect(result.margins.map(({ recovers }) => typeof recovers)).toEqual(result.arms.map(() => 'boolean'));
  expect(stressLead(result).sentences[0]).toMatch(/stays down after a spike of/);
  return result.margins.filter(({ recovers }) => !recovers).map(({ arm }) => arm);
}

test('it finds the arms of retry-storm that stay down, and clears the others', async () => {
  const scenario = untroubled(retryStorm, { perSecond: 40, for: '65s' });
  expect(await armsThatStayDown(scenario)).toEqual(['no-backoff', 'short-jitter']);
}, 600_000);

test('it finds the arm of self-hosted that stays down, and clears the others', async () => {
  const scenario = untroubled(selfHosted, { perSecond: 5, for: '5m' });
  expect(await armsThatStayDown(scenario)).toEqual(['retries']);
}, 600_000);
