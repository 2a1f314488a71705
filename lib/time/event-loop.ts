/** How a virtual clock waits between two timers. Each runtime has its own quickest way. */
export interface EventLoop {
  /** Calls back once no promise is left to settle. `queueMicrotask` cannot know that. */
  afterPromises(callback: () => void): void;
  /** Calls back once I/O and signals have had a turn too. */
  afterEvents(callback: () => void): void;
}

const RESOLVED = Promise.resolve();

/** `queueMicrotask`, at a part of what that or an `await` costs in Node. */
export function soon(callback: () => void): void {
  RESOLVED.then(callback);
}

// A message is delivered only after the promises, in any runtime, but it is slow. A browser also settles
// them between one listener and the next, so there a single message serves as many callbacks as it has
// listeners. Node does not, and warns of a leak at more than ten.
const LISTENERS = 10;

const waiting: (() => void)[] = [];
const listeners = Array.from({ length: LISTENERS }, (_, index) => (event: Event) => {
  if (callNext() && index < LISTENERS - 1) return;
  event.stopImmediatePropagation();
  if (waiting.length > 0) channel?.port2.postMessage(null);
  else stopListening();
});
let channel: MessageChannel | undefined;
let havePromisesSettled = true;

function afterMessage(callback: () => void): void {
  waiting.push(callback);
  if (channel) return;
  channel = new MessageChannel();
  for (const listener of listeners) channel.port1.addEventListener('message', listener);
  channel.port1.start();
  channel.port2.postMessage(null);
}

/** False if nothing waits, or if it must wait for another message. */
function callNext(): boolean {
  if (!havePromisesSettled || waiting.length === 0) return false;
  havePromisesSettled = false;
  // A runtime that runs one microtask runs them all before it calls anything else.
  soon(() => {
    havePromisesSettled = true;
  });
  waiting.shift()?.();
  return true;
}

/** An open port would keep a Node process alive. */
function stopListening(): void {
  channel?.port1.close();
  channel = undefined;
}

/** Works in any runtime, but more slowly than Node's own way. */
export const MESSAGE_LOOP: EventLoop = { afterPromises: afterMessage, afterEvents: afterMessage };
