import type { Command } from 'commander';
import * as z from 'zod';
import { drawTokens } from '../../engine/run/arrivals.ts';
import { providersOf } from '../../engine/scenario/providers.ts';
import { scenarioSchema } from '../../engine/scenario/schema.ts';
import { workload } from '../../engine/scenario/workload.ts';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Distribution } from '../../lib/time/distribution.ts';
import { Streams } from '../../lib/time/random.ts';
import { Answer } from '../../mock-provider/answer.ts';
import { CHAPTER_PROVIDER } from '../../mock-provider/chapter.ts';
import { noteIgnored } from '../../mock-provider/dialects/ignored.ts';
import { type Mock, startMock } from '../../mock-provider/http/mock.ts';
import type { AnswerSize } from '../../mock-provider/schedule.ts';
import { readSource } from '../../runner/scenario/read.ts';
import { wholeNumber } from '../arguments.ts';
import { EXIT, type JsonFlag, note, print, warn } from '../output.ts';
import { terminal } from '../terminal.ts';

interface ServeFlags extends JsonFlag {
  port: number;
  host: string;
}

const LAST_PORT = 65_535;
const { shape } = scenarioSchema;
/** A scenario's other keys may be there or not. An unknown one is refused: it may be a mistyped `provider`. */
const servedFile = z.strictObject({
  ...Object.fromEntries(Object.keys(shape).map((key) => [key, z.unknown().optional()])),
  workload: z
    .object({
      outputTokens: workload.shape.outputTokens.unwrap().optional(),
      reasoningTokens: workload.shape.reasoningTokens,
    })
    .default({}),
  seed: shape.seed,
});

export function declareFlags(command: Command): void {
  command
    .option('--port <n>', '0 picks a free one', wholeNumber(0, LAST_PORT), 8787)
    .option('--host <address>', 'the address to listen on', '127.0.0.1');
}

export default async function serve(
  file: string | undefined,
  { port, host, json }: ServeFlags,
): Promise<number> {
  const mocks = await startAll(file, port, host);
  // Ready for a signal before anyone is told that we are listening.
  const stopped = stopSignal();
  if (json) {
    const named = mocks.filter(({ name }) => name).map(({ name, url }) => [name, url]);
    print(
      JSON.stringify({
        url: mocks[0]?.url,
        providers: named.length > 0 ? Object.fromEntries(named) : undefined,
      }),
    );
  }
  for (const { name, url } of mocks) (json ? note : print)(`listening on ${url}${name && ` as ${name}`}`);

  const status = await stopped;
  for (const { name, provider, close } of mocks) {
    await close();
    const { requests, rejected, billed } = provider.ledger;
    note(`stopped${name && ` ${name}`}; requests ${requests}, rejected ${rejected}, billed ${billed}`);
  }
  return status;
}

/** Each provider has a port of its own, so that a client tells them apart as it does real ones. */
async function startAll(
  file: string | undefined,
  port: number,
  host: string,
): Promise<(Mock & { name: string })[]> {
  const source = file === undefined ? undefined : await readSource(file);
  const raw = source?.raw ?? { provider: CHAPTER_PROVIDER };
  const { seed, workload: sizes } = check(servedFile, raw, source?.locate);
  const providers = providersOf(raw, source?.locate ?? String);
  if (port + providers.length - 1 > LAST_PORT)
    throw new InputError(
      `${providers.length} providers need as many ports from ${port} up. Choose a lower --port.`,
    );
  const mocks: (Mock & { name: string })[] = [];
  const onIgnored = noteIgnored(new Set(), (parameter) =>
    warn(`the mock ignores ${parameter}, which could change a real answer or its bill.`),
  );
  try {
    for (const [index, { name, settings }] of providers.entries()) {
      const { outputTokens = new Answer(settings.answer).length, reasoningTokens = 0 } = sizes;
      const answerSize = sizer(outputTokens, reasoningTokens, seed);
      // With one seed for all, their random faults would strike together.
      const mock = await startMock(settings, {
        port: port && port + index,
        host,
        seed: seed + index,
        answerSize,
        onIgnored,
      });
      mocks.push({ ...mock, name });
    }
  } catch (error) {
    await Promise.all(mocks.map(({ close }) => close()));
    throw error;
  }
  return mocks;
}

function sizer(output: Distribution, reasoning: Distribution, seed: number): (nth: number) => AnswerSize {
  const streams = Streams.fromSeed(seed).for('sizes');
  return (nth) => {
    const random = streams.for(nth).random();
    return { outputTokens: drawTokens(output, random), reasoningTokens: drawTokens(reasoning, random) };
  };
}

/** The exit status. SIGTERM is how a service is meant to be stopped, so it is no interruption. */
function stopSignal(): Promise<number> {
  return new Promise((resolve) => {
    terminal().onSignal('SIGINT', () => resolve(EXIT.interrupted));
    terminal().onSignal('SIGTERM', () => resolve(EXIT.fine));
  });
}
