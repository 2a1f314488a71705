/** How a virtual clock waits between two timers. Each runtime has its own quickest way. */
export interface EventLoop {
  /** Calls back once no promise is left to settle. `queueMicrotask` cannot know that. */
  afterPromises(callback: () => void): void;
  /** Calls back once I/O and signals have had a turn too. */
  afterEvents(callback: () => void): void;
}

const waiting: (() => void)[] = [];
let channel: MessageChannel | undefined;

function afterMessage(callback: () => void): void {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= callNext;
  waiting.push(callback);
  channel.port2.postMessage(null);
}

function callNext(this: MessagePort): void {
  waiting.shift()?.();
  // A port that is listened to would keep a Node process alive.
  if (waiting.length === 0) this.onmessage = null;
}

/** Works in any runtime, since a message is delivered only after the promises, but at a fifth of Node's own speed. */
export const MESSAGE_LOOP: EventLoop = { afterPromises: afterMessage, afterEvents: afterMessage };
