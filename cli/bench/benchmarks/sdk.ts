import { foreignClient } from '../../../experiments/harness/clients/choice.ts';
import { DUMMY_KEY } from '../../../experiments/harness/clients/client.ts';
import { CHAPTER_ANSWER } from '../../../mock-provider/answer.ts';
import { startMock } from '../../../mock-provider/mock.ts';
import { providerSettings } from '../../../mock-provider/settings.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { perSecond, ratios, timeRounds } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';
import { QUESTION } from '../tools/sockets.ts';

const CALLS = 2000;
const AT_ONCE = 10;

/** The SDK alone. Its `fetch` gives back, in one piece, the bytes of one real answer of the mock. */
async function withInstantFetch(stream: boolean): Promise<() => Promise<unknown>> {
  const connect = await (await foreignClient({ client: 'openai' }, process.cwd())).load();
  const mock = await startMock(providerSettings.parse({ tokenDelay: '0ms' }));
  let answer: { body: ArrayBuffer; headers: Record<string, string> } | undefined;
  const ask = connect({
    baseURL: `${mock.url}/v1`,
    apiKey: DUMMY_KEY,
    async fetch(input, init) {
      if (!answer) {
        const response = await fetch(input, init);
        const headers = { 'content-type': response.headers.get('content-type') as string };
        answer = { body: await response.arrayBuffer(), headers };
      }
      return new Response(answer.body, { headers: answer.headers });
    },
  });
  async function call(times: number): Promise<void> {
    for (let made = 0; made < times; made++) {
      const messages = [{ role: 'user', content: QUESTION }] as const;
      const { signal } = new AbortController();
      const { text } = await ask({ messages, stream, maxTokens: undefined, signal }, () => {});
      if (text.trim() !== CHAPTER_ANSWER) throw new Error(`The SDK read "${text}".`);
    }
  }
  await call(1).finally(mock.close);
  return () => Promise.all(Array.from({ length: AT_ONCE }, () => call(CALLS / AT_ONCE)));
}

async function compare(kind: string, stream: boolean, rounds: number): Promise<Reading[]> {
  const cell = await cellOf({
    workload: { herd: CALLS },
    arms: { sdk: { client: 'openai', stream, gate: AT_ONCE } },
  });
  const { ours, alone } = await timeRounds(
    { ours: () => runToEnd(cell), alone: await withInstantFetch(stream) },
    rounds,
  );
  return [
    { label: `${kind} calls, virtual clock`, unit: '/s', values: perSecond(CALLS, ours) },
    { label: `${kind} calls, instant fetch`, unit: '/s', values: perSecond(CALLS, alone) },
    { label: `${kind}, times the cost`, unit: 'ratio', values: ratios(ours, alone), target: { max: 2 } },
  ];
}

export default async function sdk({ rounds = 7 }: Setup): Promise<Result> {
  return {
    work: `2,000 calls of the openai SDK, ${AT_ONCE} at a time, for the chapter's answer`,
    readings: [...(await compare('streamed', true, rounds)), ...(await compare('blocking', false, rounds))],
  };
}
