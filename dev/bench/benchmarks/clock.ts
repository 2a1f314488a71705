import { createClock } from '@sinonjs/fake-timers';
import { Streams } from '../../../lib/time/random.ts';
import { VirtualClock } from '../../../lib/time/virtual-clock.ts';
import { NODE_LOOP } from '../../../runner/stages/node-loop.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { perSecond, ratios, timeRounds } from '../tools/rounds.ts';

const SLEEPERS = 1000;
const SLEEPS = 100;

function sleepAll(sleep: (ms: number) => Promise<unknown>): Promise<unknown> {
  const random = Streams.fromSeed(1).random();
  return Promise.all(
    Array.from({ length: SLEEPERS }, async () => {
      for (let turn = 0; turn < SLEEPS; turn++) await sleep(Math.ceil(random() * 1000));
    }),
  );
}

export default async function clock({ rounds = 7 }: Setup): Promise<Result> {
  const endings = new Set<number>();
  const { ours, theirs } = await timeRounds(
    {
      async ours() {
        const virtual = new VirtualClock(NODE_LOOP);
        await virtual.run(sleepAll((ms) => virtual.sleep(ms)));
        endings.add(virtual.now());
      },
      async theirs() {
        const fake = createClock(0, 2 * SLEEPERS * SLEEPS);
        const work = sleepAll((ms) => new Promise((resolve) => fake.setTimeout(resolve, ms)));
        await Promise.all([work, fake.runAllAsync()]);
        endings.add(fake.now);
      },
    },
    rounds,
  );
  if (endings.size > 1)
    throw new Error(`The clocks ended at different times: ${[...endings].join(', ')} ms.`);
  return {
    work: '1,000 async sleepers, each sleeping 100 times',
    readings: [
      { label: 'timers, virtual clock', unit: '/s', values: perSecond(SLEEPERS * SLEEPS, ours) },
      { label: 'timers, @sinonjs/fake-timers', unit: '/s', values: perSecond(SLEEPERS * SLEEPS, theirs) },
      { label: 'times as fast', unit: 'ratio', values: ratios(theirs, ours), target: { min: 5 } },
    ],
  };
}
