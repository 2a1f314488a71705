import { z } from 'zod';
import { scenarioSchema } from '../../engine/scenario/schema.ts';
import { check } from '../../lib/input/check.ts';
import { CHAPTER_PROVIDER } from '../../mock-provider/chapter.ts';
import { startMock } from '../../mock-provider/http/mock.ts';
import { readSource } from '../../runner/scenario/read.ts';
import { EXIT, type JsonFlag, note, print } from '../output.ts';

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

export async function serve(file: string | undefined, { port, host, json }: ServeFlags): Promise<void> {
  const source = file === undefined ? undefined : await readSource(file);
  const { provider, seed } = check(servedFile, source?.raw ?? { provider: CHAPTER_PROVIDER }, source?.locate);
  const mock = await startMock(provider, { port, host, seed });
  // Ready for a signal before anyone is told that we are listening.
  const stopped = stopSignal();
  if (json) print(JSON.stringify({ url: mock.url }));
  (json ? note : print)(`listening on ${mock.url}`);

  process.exitCode = await stopped;
  await mock.close();
  const { requests, rejected, billed } = mock.provider.ledger;
  note(`stopped; requests ${requests}, rejected ${rejected}, billed ${billed}`);
}

/** The exit status. SIGTERM is how a service is meant to be stopped, so it is no interruption. */
function stopSignal(): Promise<number> {
  return new Promise((resolve) => {
    process.on('SIGINT', () => resolve(EXIT.interrupted));
    process.on('SIGTERM', () => resolve(EXIT.fine));
  });
}
