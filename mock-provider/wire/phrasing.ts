import { isObject } from '../../lib/input/values.ts';
import type { Answer } from '../answer.ts';
import { asJson, type ParsedRequest } from '../dialects/request.ts';
import type { Provider } from '../provider.ts';
import type { Phrasing } from '../request.ts';
import { type Form, formFor } from '../schema/form.ts';

/** Throws an `InputError` for a schema that cannot be met, so that it is refused before anything is billed. */
export function phrasingFor(
  { format, tools, stop }: ParsedRequest,
  { answer, settings }: Provider,
): Phrasing | undefined {
  if (!format && !tools && !stop) return undefined;
  // A tool that is never called may have any schema.
  const cutsCalls = settings.faults.some((rule) => 'stream' in rule && rule.stream === 'cut-call');
  const tool = tools?.required || settings.toolCalls || cutsCalls ? tools : undefined;
  return {
    answer: format && (ownJson(settings.answer) ?? formFor(format.schema, 'answer', format.place)),
    tool: tool && {
      name: tool.name,
      form: formFor(
        asJson({ type: 'object', ...(isObject(tool.parameters) && tool.parameters) }),
        'arguments',
        'tools',
      ),
    },
    stop: stop && !format ? firstStop(stop, answer) : undefined,
  };
}

/** A scenario's own answer takes the place of ours, if it is a JSON object or list. */
function ownJson(answer: string): Form | undefined {
  try {
    return /^\s*[[{]/.test(answer) && JSON.parse(answer) ? () => answer.trim() : undefined;
  } catch {
    return undefined;
  }
}

function firstStop(sequences: string[], answer: Answer): Phrasing['stop'] {
  // The answer repeats itself, so a sequence that occurs at all begins in its first round.
  const text = answer.text(0, answer.length + Math.max(...sequences.map(({ length }) => length)));
  const [first] = sequences
    .map((sequence) => ({ sequence, at: text.indexOf(sequence) }))
    .filter(({ at }) => at >= 0)
    .map((found) => ({ ...found, end: found.at + found.sequence.length }))
    .sort((a, b) => a.end - b.end);
  if (!first) return undefined;
  return { sequence: first.sequence, at: first.at, tokens: text.slice(0, first.end).split(' ').length };
}
