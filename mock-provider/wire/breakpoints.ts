// Where a request asks for its prompt to be cached. Gateways take Anthropic's `cache_control` in OpenAI's
// dialects too, so it is read from the body in the same way for all.

import { InputError } from '../../lib/input/errors.ts';
import { type InputMessage, textOf } from '../dialects/request.ts';
import { endsOfEntries } from './prompt.ts';

const MOST_BREAKPOINTS = 4;

/** Places in the prompt's text. `onIgnored` hears of a lifetime, which only `cache.lifetime` can set. */
export function readBreakpoints(
  body: unknown,
  entries: InputMessage[],
  onIgnored?: (parameter: string) => void,
): number[] {
  const { tools, system, messages, input } = Object(body);
  const ends = endsOfEntries(entries);
  const places: number[] = [];

  function note(marked: unknown, place: () => number | undefined): void {
    const { cache_control: control } = Object(marked);
    if (!control) return;
    if (control.ttl && control.ttl !== '5m') onIgnored?.('cache_control.ttl');
    if (places.push(place() ?? 0) > MOST_BREAKPOINTS)
      throw new InputError(`cache_control: at most ${MOST_BREAKPOINTS} blocks may have it`);
  }

  function noteBlocks(blocks: unknown, entry: number): void {
    const start = (ends[entry - 1] ?? -1) + 1;
    for (const [index, block] of listed(blocks).entries())
      note(block, () => start + textOf(listed(blocks).slice(0, index + 1)).length);
  }

  // The tools are the first entry, the instructions stand just before the messages, and those come last.
  const said = typeof input === 'string' ? [input] : listed(messages ?? input);
  const firstMessage = entries.length - said.length;
  for (const tool of listed(tools)) note(tool, () => ends[0]);
  if (textOf(system)) noteBlocks(system, firstMessage - 1);
  for (const [index, message] of said.entries()) {
    noteBlocks(Object(message).content, firstMessage + index);
    note(message, () => ends[firstMessage + index]);
  }
  note(body, () => ends.at(-1));
  return places;
}

function listed(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
