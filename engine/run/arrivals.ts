import { type Distribution, draw } from '../../lib/time/distribution.ts';
import { exponential, type Streams } from '../../lib/time/random.ts';
import type { WorkClass } from '../scenario/classes.ts';
import { LIMITS } from '../scenario/limits.ts';

/** One run's jobs of one class, in order of arrival. They depend on the seed and the run, never on the arm. */
export interface Arrivals {
  times: Float64Array;
  inputTokens: Uint32Array;
  outputTokens: Uint32Array;
}

export function arrivalsOf(workClass: WorkClass, runStreams: Streams): Arrivals {
  const streams = runStreams.for('arrivals').for(workClass.name);
  const { from = 0, recorded } = workClass;
  const times = offsetsOf(workClass, streams.for('times')).map((offset) => from + offset);
  return {
    times,
    inputTokens: recorded?.inputTokens ?? tokens(times.length, workClass.inputTokens, streams.for('input')),
    outputTokens:
      recorded?.outputTokens ?? tokens(times.length, workClass.outputTokens, streams.for('output')),
  };
}

function offsetsOf({ herd, poisson = [], trace, recorded }: WorkClass, streams: Streams): Float64Array {
  if (herd !== undefined) return new Float64Array(herd);
  if (trace && recorded) return recorded.timesMs.map((time) => time / trace.speed);
  const times: number[] = [];
  let start = 0;
  for (const [index, rate] of [poisson].flat().entries()) {
    const random = streams.for(index).random();
    const meanGap = 1000 / rate.perSecond;
    for (let at = exponential(random, meanGap); at < rate.for; at += exponential(random, meanGap))
      times.push(start + at);
    start += rate.for;
  }
  return new Float64Array(times);
}

function tokens(jobs: number, from: Distribution, streams: Streams): Uint32Array {
  if (typeof from === 'number') return new Uint32Array(jobs).fill(from);
  const random = streams.random();
  return new Uint32Array(jobs).map(() =>
    Math.min(LIMITS.tokens, Math.max(1, Math.round(draw(from, random)))),
  );
}
