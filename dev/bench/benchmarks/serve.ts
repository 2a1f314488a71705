import type { Result, Setup } from '../tools/benchmark.ts';
import { startPeer } from '../tools/peer-server.ts';
import { startServe } from '../tools/processes.ts';
import { perSecond, ratios, timeRounds } from '../tools/rounds.ts';
import { BODY, HEADERS, onLines, PATH } from '../tools/sockets.ts';

const CONNECTIONS = 50;
const REQUESTS_EACH = 300;

function loadOn(url: URL): () => Promise<void> {
  return () =>
    onLines(url, CONNECTIONS, async (line) => {
      for (let request = 0; request < REQUESTS_EACH; request++) await line.ask();
    });
}

export default async function serve({ scratch, rounds = 5 }: Setup): Promise<Result> {
  const url = await startServe(scratch, { tokenDelay: '0ms' });
  const body = await (
    await fetch(new URL(PATH, url), { method: 'POST', headers: HEADERS, body: BODY })
  ).text();
  const { ours, aimock, bare } = await timeRounds(
    {
      ours: loadOn(url),
      aimock: loadOn(await startPeer({ kind: 'aimock' })),
      bare: loadOn(await startPeer({ kind: 'bare', body })),
    },
    rounds,
  );
  const requests = CONNECTIONS * REQUESTS_EACH;
  return {
    work: `streamed answers with no token delay, over ${CONNECTIONS} connections from a second process`,
    readings: [
      { label: 'answers, serve', unit: '/s', values: perSecond(requests, ours) },
      { label: 'answers, aimock', unit: '/s', values: perSecond(requests, aimock) },
      { label: 'answers, bare node:http', unit: '/s', values: perSecond(requests, bare) },
      { label: 'serve over aimock', unit: 'ratio', values: ratios(aimock, ours), target: { min: 1 } },
      { label: 'serve over bare', unit: 'ratio', values: ratios(bare, ours), target: { min: 0.6 } },
    ],
  };
}
