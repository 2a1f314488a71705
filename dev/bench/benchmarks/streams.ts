import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from 'simple-statistics';
import type { Result, Setup } from '../tools/benchmark.ts';
import { startPeer } from '../tools/peer-server.ts';
import { startServe } from '../tools/processes.ts';
import { timeRounds } from '../tools/rounds.ts';
import { onLines } from '../tools/sockets.ts';

const STREAMS = 1000;
const TOKENS = 100;
const TOKEN_DELAY_MS = 60;
/** One character that is nowhere else in a response, so that a read cannot cut it in two. */
const TOKEN = '~';

/** Counted from the sending of the request to the reading of the token, so both trips are part of it. */
async function latenesses(url: URL): Promise<number[]> {
  const late: number[] = [];
  await onLines(url, STREAMS, async (line, index) => {
    await sleep(index);
    let dueAt = performance.now();
    await line.ask((text) => {
      const now = performance.now();
      for (let at = text.indexOf(TOKEN); at >= 0; at = text.indexOf(TOKEN, at + 1)) {
        dueAt += TOKEN_DELAY_MS;
        late.push(now - dueAt);
      }
    });
  });
  if (late.length !== STREAMS * TOKENS) throw new Error(`${late.length} tokens arrived.`);
  return late;
}

/** A round's figure is not how long it took, but how late its tokens were. */
function p99At(url: URL): () => Promise<unknown> {
  return async () => ({ overriddenDuration: quantile(await latenesses(url), 0.99) });
}

export default async function streams({ scratch, rounds = 7 }: Setup): Promise<Result> {
  const answer = Array(TOKENS).fill(TOKEN).join(' ');
  const url = await startServe(scratch, { tokenDelay: `${TOKEN_DELAY_MS}ms`, answer });
  const body = `${`data: ${TOKEN}\n\n`.repeat(TOKENS)}data: [DONE]\n\n`;
  const bareUrl = await startPeer({ kind: 'bare', body, gapMs: TOKEN_DELAY_MS });
  const { ours, bare } = await timeRounds({ ours: p99At(url), bare: p99At(bareUrl) }, rounds);
  return {
    work: `1,000 streams from serve, opened over a second, each of ${TOKENS} tokens ${TOKEN_DELAY_MS} ms apart`,
    readings: [
      { label: 'p99 of lateness, serve', unit: 'ms', values: ours, target: { max: 10 } },
      { label: 'p99 of lateness, bare node:http', unit: 'ms', values: bare },
    ],
  };
}
