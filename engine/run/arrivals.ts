import { type Distribution, draw } from '../../lib/time/distribution.ts';
import { exponential, type Random, type Streams } from '../../lib/time/random.ts';
import type { WorkClass } from '../scenario/classes.ts';
import { LIMITS } from '../scenario/limits.ts';

import type { Trace } from '../scenario/trace.ts';

/** A copy of a recorded request takes the size of one at most this many rows away. */
const NEARBY_ROWS = 50;

/** One run's jobs of one class, in order of arrival. They depend on the seed and the run, never on the arm. */
export interface Arrivals {
  times: Float64Array;
  inputTokens: Uint32Array;
  outputTokens: Uint32Array;
  reasoningTokens: Uint32Array;
}

export function arrivalsOf(workClass: WorkClass, runStreams: Streams): Arrivals {
  const streams = runStreams.for('arrivals').for(workClass.name);
  const { scale, spike } = workClass;
  return scale === 1 && !spike
    ? plainArrivals(workClass, streams)
    : scaledArrivals(workClass, scale, streams);
}

function plainArrivals(workClass: WorkClass, streams: Streams): Arrivals {
  const { from = 0, recorded } = workClass;
  const times = offsetsOf(workClass, streams.for('times')).map((offset) => from + offset);
  const inputTokens =
    recorded?.inputTokens ?? tokens(times.length, workClass.inputTokens, streams.for('input'));
  const split = splitOutput(workClass);
  if (split) return { times, inputTokens, ...split };
  return {
    times,
    inputTokens,
    outputTokens:
      recorded?.outputTokens ?? tokens(times.length, workClass.outputTokens, streams.for('output')),
    reasoningTokens: tokens(times.length, workClass.reasoningTokens ?? 0, streams.for('reasoning')),
  };
}

/** A trace's output includes its reasoning, and a job's does not. A scenario's own `reasoningTokens` comes first. */
function splitOutput({
  recorded,
  reasoningTokens: stated,
}: WorkClass): Pick<Arrivals, 'outputTokens' | 'reasoningTokens'> | undefined {
  const { outputTokens: whole, reasoningTokens: part } = recorded ?? {};
  if (!whole || !part || stated !== undefined) return undefined;
  // One token of text is left, since the request was answered.
  const reasoningTokens = part.map((count, row) => Math.min(count, Math.max(0, (whole[row] as number) - 1)));
  return {
    outputTokens: whole.map((count, row) => count - (reasoningTokens[row] as number)),
    reasoningTokens,
  };
}

/**
 * A scale of 2.3 is the plain arrivals, a second layer like them, and 30% of a third. So a larger scale has
 * every job of a smaller one, at the same time and of the same size. A spike is a larger scale for a while.
 */
function scaledArrivals(workClass: WorkClass, scale: number, streams: Streams): Arrivals {
  const kept: { layer: Arrivals; index: number; time: number }[] = [];
  const { factor = 1, from = 0, for: length = 0 } = workClass.spike ?? {};
  const scaleAt = (time: number): number => (time >= from && time < from + length ? scale * factor : scale);
  for (let depth = 0; depth < scale * factor; depth++) {
    const own = depth === 0 ? streams : streams.for('layer').for(depth);
    const plain = plainArrivals(workClass, own);
    const layer =
      depth > 0 && workClass.recorded ? varied(plain, workClass.recorded, own.for('varied').random()) : plain;
    const random = own.for('kept').random();
    for (const [index, time] of layer.times.entries())
      if (random() < scaleAt(time) - depth) kept.push({ layer, index, time });
  }
  kept.sort((a, b) => a.time - b.time);
  const column = (key: keyof Arrivals): number[] =>
    kept.map(({ layer, index }) => layer[key][index] as number);
  return {
    times: new Float64Array(column('times')),
    inputTokens: new Uint32Array(column('inputTokens')),
    outputTokens: new Uint32Array(column('outputTokens')),
    reasoningTokens: new Uint32Array(column('reasoningTokens')),
  };
}

/** More traffic of a trace's shape. Exact copies would come in clumps that further users do not make. */
function varied(
  { times, inputTokens, outputTokens, reasoningTokens }: Arrivals,
  trace: Trace,
  random: Random,
): Arrivals {
  const rows = Array.from(times, (_, row) => {
    const first = Math.max(0, row - NEARBY_ROWS);
    return first + Math.floor(random() * (Math.min(times.length, row + NEARBY_ROWS + 1) - first));
  });
  return {
    times: times.map((time, row) => time + random() * ((times[row + 1] ?? time) - time)),
    inputTokens: Uint32Array.from(rows, (row) => inputTokens[row] as number),
    outputTokens: Uint32Array.from(rows, (row) => outputTokens[row] as number),
    reasoningTokens: trace.reasoningTokens
      ? Uint32Array.from(rows, (row) => reasoningTokens[row] as number)
      : reasoningTokens,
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
  return new Uint32Array(jobs).map(() => drawTokens(from, random));
}

export function drawTokens(from: Distribution, random: Random): number {
  if (typeof from === 'number') return from;
  return Math.min(LIMITS.tokens, Math.max(1, Math.round(draw(from, random))));
}
