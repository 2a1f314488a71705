import type { Ending, Entry, Place, Step } from '../item.ts';
import type { Timers } from '../timers.ts';

/** What a disposition can do with an item. */
export interface LaneControls {
  /** These timers die with the worker. */
  timers: Timers;
  /** Whether anybody can see the open items. */
  isVisible: boolean;
  run(entry: Entry): void;
  move(entry: Entry, place: Place): void;
  end(entry: Entry, ending: Ending): void;
  /** Fails an item whose deadline would pass during this wait, and says whether it did. */
  failIfTooLate(entry: Entry, waitMs: number, destination?: string): boolean;
}

/** What becomes of work that was refused for lack of capacity. */
export interface Disposition {
  /** New work. Without this method it runs at once. */
  admit?(entry: Entry): void;
  /** The tag to finish with, if the refused step can be skipped. */
  skip?(step: Step): string | undefined;
  hold(entry: Entry, retryAfterMs: number): void;
  /** Work that was open when the worker crashed. */
  recover(entry: Entry): void;
  /** The item has ended, wherever it was. */
  forget?(entry: Entry): void;
}
