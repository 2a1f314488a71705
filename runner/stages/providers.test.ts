import { describe, expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { moduleWith, runArm } from '../clients/testing/arms.ts';

const OUTAGE = {
  provider: { tokenDelay: '1ms' },
  providers: { main: { faults: [{ status: 503 }] }, spare: {} },
  workload: { herd: 4 },
};
const route = { to: ['main', 'spare'] };
const served = ({ attempts }) => attempts.map(({ provider, status }) => `${provider} ${status}`).sort();
const FAILED_OVER = [...Array(4).fill('main 503'), ...Array(4).fill('spare 200')];

describe.each(['virtual', 'real'])('on the %s clock', (clock) => {
  test('a module that fails over by itself reaches each provider', async () => {
    const call = `return whole().catch(async () => read(await fetch(new Request(providers.spare.baseURL + '/chat/completions', { method: 'POST', headers, body: JSON.stringify({ messages }) }))));`;
    const directory = scratch({ 'client.mjs': moduleWith(call) });
    const result = await runArm({ client: './client.mjs' }, { ...OUTAGE, clock, directory });
    expect(result).toMatchObject({ completed: 4, false_completions: 0 });
    expect(served(result)).toEqual(FAILED_OVER);
  });

  test.each([{}, { client: './client.mjs' }])('our route takes %j to the spare', async (arm) => {
    const directory = scratch({ 'client.mjs': moduleWith('return whole();') });
    expect(served(await runArm({ ...arm, route }, { ...OUTAGE, clock, directory }))).toEqual(FAILED_OVER);
  });
});

test('a module may read every address as it is made, at planning too', async () => {
  const source = `export default ({ providers }) => {
    const [, { baseURL }] = Object.values(providers);
    return async () => { throw new Error(baseURL); };
  };`;
  const directory = scratch({ 'client.mjs': source });
  expect(await runArm({ client: './client.mjs' }, { ...OUTAGE, directory })).toMatchObject({ failed: 4 });
});

test('each of two open attempts of one job feeds its own idle timer, and is billed alike', async () => {
  const source = moduleWith(`
    for await (const bytes of (await post({ stream: true })).body) if (/"content":"[^"]/.test(Buffer.from(bytes))) onText('text');
    return 'read';`);
  const scenario = {
    directory: scratch({ 'client.mjs': source }),
    provider: { faults: [{ connection: 'hang', first: 1 }] },
    workload: { herd: 1, inputTokens: 100 },
  };
  const policies = { hedge: { after: '100ms' }, timeout: { idle: '300ms' } };
  const [ours, theirs] = [
    await runArm(policies, scenario),
    await runArm({ ...policies, client: './client.mjs' }, scenario),
  ];
  expect(ours).toMatchObject({ completed: 1, requests: 2, timeouts: 0, wall_ms: 880 });
  const { completed, requests, timeouts, wall_ms, billed_tokens, max_retries } = ours;
  expect(theirs).toMatchObject({ completed, requests, timeouts, wall_ms, billed_tokens, max_retries });
});
