// Starting a thread and warming its code costs more than a small scenario does, so a program that makes one
// result folder after another passes its threads on.

import { totalmem } from 'node:os';
import { Piscina } from 'piscina';

const IDLE_MS = 10_000;

export interface Threads {
  piscina: Piscina;
  /** Threads keep the limit and the environment that they started with, and a user's client may read the latter. */
  setting: string;
}

let spare: Threads | undefined;

export function takeThreads(workers: number): Threads {
  const setting = JSON.stringify([workers, process.env]);
  if (spare?.setting !== setting) return { piscina: newPiscina(workers), setting };
  const threads = spare;
  spare = undefined;
  return threads;
}

/** For threads with no work under way, on which only our own code has run. Unless taken, they idle out. */
export async function passOn(threads: Threads): Promise<void> {
  const older = spare;
  spare = threads;
  await older?.piscina.destroy();
}

function newPiscina(workers: number): Piscina {
  const piscina = new Piscina({
    filename: new URL('./worker.js', import.meta.url).href,
    name: 'performBatch',
    minThreads: 0,
    maxThreads: workers,
    idleTimeout: IDLE_MS,
    resourceLimits: { maxOldGenerationSizeMb: heapLimitMb(), maxYoungGenerationSizeMb: 96 },
    recordTiming: false,
  });
  // A thread that dies between two runs has lost nothing, and is replaced.
  piscina.on('error', () => {});
  return piscina;
}

/** Node's own limit, of about 4 GB, is too little for the largest herd that a scenario may have. */
function heapLimitMb(): number {
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return Math.max(4096, Math.floor((0.75 * bytes) / 2 ** 20));
}
