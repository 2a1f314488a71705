import type { WorkerSetup } from '../messages.ts';

/** A page from a disk may start a worker only from a blob. */
export function startWorker(source: string, setup: WorkerSetup): Worker {
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  worker.postMessage(setup);
  return worker;
}
