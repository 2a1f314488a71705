import type { Command } from 'commander';
import { z } from 'zod';
import { scenarioSchema } from '../../engine/scenario/schema.ts';
import { check } from '../../lib/input/check.ts';
import { CHAPTER_PROVIDER } from '../../mock-provider/chapter.ts';
import { startMock } from '../../mock-provider/http/mock.ts';
import { readSource } from '../../runner/scenario/read.ts';
import { wholeNumber } from '../arguments.ts';
import { EXIT, type JsonFlag, note, print } from '../output.ts';
import { terminal } from '../terminal.ts';

interface ServeFlags extends JsonFlag {
  port: number;
  host: string;
}

const { shape } = scenarioSchema;
/** A scenario's other keys may be there or not. An unknown one is refused: it may be a mistyped `provider`. */
const servedFile = z.strictObject({
  ...Object.fromEntries(Object.keys(shape).map((key) => [key, z.unknown().optional()])),
  provider: shape.provider,
  seed: shape.seed,
});

export function declareFlags(command: Command): void {
  command
    .option('--port <n>', '0 picks a free one', wholeNumber(0, 65_535), 8787)
    .option('--host <address>', 'the address to listen on', '127.0.0.1');
}

export default async function serve(
  file: string | undefined,
  { port, host, json }: ServeFlags,
): Promise<number> {
  const source = file === undefined ? undefined : await readSource(file);
  const { provider, seed } = check(servedFile, source?.raw ?? { provider: CHAPTER_PROVIDER }, source?.locate);
  const mock = await startMock(provider, { port, host, seed });
  // Ready for a signal before anyone is told that we are listening.
  const stopped = stopSignal();
  if (json) print(JSON.stringify({ url: mock.url }));
  (json ? note : print)(`listening on ${mock.url}`);

  const status = await stopped;
  await mock.close();
  const { requests, rejected, billed } = mock.provider.ledger;
  note(`stopped; requests ${requests}, rejected ${rejected}, billed ${billed}`);
  return status;
}

/** The exit status. SIGTERM is how a service is meant to be stopped, so it is no interruption. */
function stopSignal(): Promise<number> {
  return new Promise((resolve) => {
    terminal().onSignal('SIGINT', () => resolve(EXIT.interrupted));
    terminal().onSignal('SIGTERM', () => resolve(EXIT.fine));
  });
}
