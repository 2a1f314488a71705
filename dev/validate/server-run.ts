import { type RunResult, runOnce } from '../../engine/run/run.ts';
import { overBytes, providersOn, type StageFactory } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import type { Provider } from '../../mock-provider/provider.ts';
import type { ScriptedRequest } from '../../mock-provider/script.ts';

export interface RunningServer {
  port: number;
  stop?(): Promise<void>;
}

/**
 * One real run of our client against a server on loopback, which may stand before the cell's mock.
 * The mock need not see every request, so they are counted as they leave.
 */
export async function runAgainst(
  start: (mock: Provider) => Promise<RunningServer>,
  cell: Cell,
  run: number,
  signal: AbortSignal,
): Promise<RunResult> {
  let requests = 0;
  const stage: StageFactory = async (_, streams, hooks) => {
    const clock = new RealClock();
    const providers = providersOn(cell, clock, streams, hooks);
    const server = await start(providers[0] as Provider);
    const send = overBytes(cell, `http://127.0.0.1:${server.port}`, fetch, clock);
    return {
      clock,
      providers,
      transport: () => async (context) => {
        requests++;
        const outcome = await send(context);
        if (!('cause' in outcome)) (context.request as ScriptedRequest).script.deliveredWhole = true;
        // llama.cpp's answers all end at `maxTokens`, since its model never stops by itself.
        return outcome.kind === 'truncated' ? { ...outcome, kind: 'complete' } : outcome;
      },
      async drive(play) {
        clock.restart();
        await play().finally(() => {
          clock.close();
          return server.stop?.();
        });
      },
      isCarrying: () => false,
      isStill: () => false,
      lag: () => undefined,
    };
  };
  const { metrics } = await runOnce(cell, stage, run, { signal });
  return { metrics: { ...metrics, requests } };
}
