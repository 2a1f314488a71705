import { DUMMY_KEY } from '../../../engine/run/stage.ts';
import { CHAPTER_ANSWER } from '../../../mock-provider/answer.ts';
import { startMock } from '../../../mock-provider/http/mock.ts';
import { providerSettings } from '../../../mock-provider/settings.ts';
import { foreignClient } from '../../../runner/clients/choice.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { perSecond, ratios, timeRounds } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';
import { eventsOf, QUESTION } from '../tools/sockets.ts';

const CALLS = 2000;
const AT_ONCE = 10;
const encoder = new TextEncoder();

/** Readies an answer's text to be given again and again. */
type Replay = (text: string) => () => BodyInit;

const inOneRead: Replay = (text) => {
  const bytes = encoder.encode(text);
  return () => bytes;
};

/** As a stream over time has to come. */
const eventByEvent: Replay = (text) => {
  const events = eventsOf(text).map((event) => encoder.encode(event));
  return () =>
    new ReadableStream({
      start(controller) {
        for (const event of events) controller.enqueue(event);
        controller.close();
      },
    });
};

/** The SDK alone. Its `fetch` gives back, with no wait, the bytes of one real answer of the mock. */
async function withInstantFetch(stream: boolean, replay: Replay): Promise<() => Promise<unknown>> {
  const connect = await (await foreignClient({ client: 'openai' }, process.cwd())).load();
  const mock = await startMock(providerSettings.parse({ tokenDelay: '0ms' }));
  let answer: { body: () => BodyInit; headers: Record<string, string> } | undefined;
  const ask = connect({
    baseURL: `${mock.url}/v1`,
    apiKey: DUMMY_KEY,
    async fetch(input, init) {
      if (!answer) {
        const response = await fetch(input, init);
        const headers = { 'content-type': response.headers.get('content-type') as string };
        answer = { body: replay(await response.text()), headers };
      }
      return new Response(answer.body(), { headers: answer.headers });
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

async function onVirtualClock(stream: boolean): Promise<() => Promise<unknown>> {
  const cell = await cellOf({
    workload: { herd: CALLS },
    arms: { sdk: { client: 'openai', stream, gate: AT_ONCE } },
  });
  return () => runToEnd(cell);
}

export default async function sdk({ rounds = 7 }: Setup): Promise<Result> {
  const blocking = await timeRounds(
    { ours: await onVirtualClock(false), alone: await withInstantFetch(false, inOneRead) },
    rounds,
  );
  const streamed = await timeRounds(
    {
      ours: await onVirtualClock(true),
      alone: await withInstantFetch(true, inOneRead),
      byEvent: await withInstantFetch(true, eventByEvent),
    },
    rounds,
  );
  const target = { max: 2 };
  return {
    work: `2,000 calls of the openai SDK, ${AT_ONCE} at a time, against the SDK on a fetch that answers at once`,
    readings: [
      { label: 'blocking calls', unit: '/s', values: perSecond(CALLS, blocking.ours) },
      { label: 'times the cost', unit: 'ratio', values: ratios(blocking.ours, blocking.alone), target },
      { label: 'streamed calls', unit: '/s', values: perSecond(CALLS, streamed.ours) },
      {
        label: 'times the cost of a stream in one read',
        unit: 'ratio',
        values: ratios(streamed.ours, streamed.alone),
        target,
      },
      {
        label: 'times the cost of a read for each event',
        unit: 'ratio',
        values: ratios(streamed.ours, streamed.byEvent),
      },
    ],
  };
}
