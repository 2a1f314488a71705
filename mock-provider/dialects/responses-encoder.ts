// The real API stores its answers, so that a later request can refer to them. Ours stores nothing: an id
// carries all that the mock would have to remember.

import { InputError } from '../../lib/input/errors.ts';
import type { Refusal } from '../refusal.ts';
import { DECLINED, type Encoder, type FinishReason, type Head, namedEvent, type Output } from './dialect.ts';
import { errorAfter200 } from './openai-common.ts';
import type { ParsedRequest } from './request.ts';

const RESPONSE_ID = /^resp_\d+_(\d{1,9})_(\d{1,12})(?:_(\d{1,15}))?$/;
const ITEM_ID = /^(?:msg|fc)_\d+_(\d{1,9})$/;
const PREVIOUS_ID = /"previous_response_id":\s*"([^"]*)"/;

export function earlierIn(responseId: string): ParsedRequest['earlier'] {
  const [, turns, tokens, scriptId] = RESPONSE_ID.exec(responseId) ?? [];
  if (!turns) throw new InputError('previous_response_id: no response has this id');
  return { turns: Number(turns), tokens: Number(tokens), scriptId: scriptId ? Number(scriptId) : undefined };
}

/** The script of the response that a request's body follows up. An id that is not ours has none. */
export function scriptIdOfPrevious(body: string): number | undefined {
  const id = PREVIOUS_ID.exec(body)?.[1] ?? '';
  return RESPONSE_ID.test(id) ? earlierIn(id)?.scriptId : undefined;
}

export function tokensOfItem(itemId: string): number {
  return Number(ITEM_ID.exec(itemId)?.[1] ?? 0);
}

export const FINISH_ERROR = { code: 'server_error', message: 'The model failed.' };
const ENDINGS: Record<FinishReason, { event: string; status: string } & Record<string, unknown>> = {
  stop: { event: 'completed', status: 'completed' },
  refusal: { event: 'completed', status: 'completed' },
  length: { event: 'incomplete', status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } },
  filter: { event: 'incomplete', status: 'incomplete', incomplete_details: { reason: 'content_filter' } },
  abort: { event: 'incomplete', status: 'incomplete' },
  'finish-error': { event: 'failed', status: 'failed', error: FINISH_ERROR },
};
const REFUSAL_PART = { type: 'refusal', refusal: DECLINED };

function textPart(text: string): object {
  return { type: 'output_text', text, annotations: [], logprobs: [] };
}

function summaryPart(text: string): object {
  return { type: 'summary_text', text };
}

export class ResponseEncoder implements Encoder {
  private sequence = 0;
  private hasThought = false;
  /** The reasoning item, if there is one. It comes first. */
  private readonly reasoning: object[];
  private readonly shownTokens: number;
  /** Which item holds the text or the tool call. */
  private readonly place: { item_id: string; output_index: number };

  constructor(
    private readonly head: Head,
    private readonly output: Output,
  ) {
    const summary = output.reasoning ? [summaryPart(output.reasoning)] : [];
    this.reasoning = output.reasoningTokens > 0 ? [{ id: `rs_${head.id}`, type: 'reasoning', summary }] : [];
    this.shownTokens = output.outputTokens - output.reasoningTokens;
    this.place = {
      item_id: `${output.tool ? 'fc' : 'msg'}_${head.id}_${this.shownTokens}`,
      output_index: this.reasoning.length,
    };
  }

  whole(finish: FinishReason): object {
    const { event: _event, ...ending } = ENDINGS[finish];
    const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens, reasoningTokens } = this.output;
    return this.response({
      ...ending,
      output: [...this.reasoning, this.item(finish)],
      usage: {
        input_tokens: inputTokens,
        input_tokens_details: { cached_tokens: cachedTokens, cache_write_tokens: cacheWriteTokens },
        output_tokens: outputTokens,
        output_tokens_details: { reasoning_tokens: reasoningTokens },
        total_tokens: inputTokens + outputTokens,
      },
    });
  }

  greeting(): string {
    const response = this.response({ status: 'in_progress', output: [], usage: null });
    return this.event('created', { response }) + this.event('in_progress', { response });
  }

  thoughts(quoted: string[]): string {
    let events = this.hasThought
      ? ''
      : this.reasoningAdded() + this.summaryEvent('part.added', { part: summaryPart('') });
    this.hasThought = true;
    for (const piece of quoted) events += this.summaryEvent('text.delta', { delta: JSON.parse(piece) });
    return events;
  }

  opening(): string {
    const text = this.output.reasoning;
    let events = '';
    for (const item of this.reasoning) {
      events += this.hasThought
        ? this.summaryEvent('text.done', { text }) +
          this.summaryEvent('part.done', { part: summaryPart(text) })
        : this.reasoningAdded();
      events += this.event('output_item.done', { output_index: 0, item });
    }
    events += this.event('output_item.added', { output_index: this.place.output_index, item: this.item() });
    return this.output.tool
      ? events
      : events + this.partEvent('content_part.added', 0, { part: textPart('') });
  }

  pieces(quoted: string[]): string {
    const { tool } = this.output;
    const type = `response.${tool ? 'function_call_arguments' : 'output_text'}.delta`;
    const { item_id, output_index } = this.place;
    const before = `event: ${type}\ndata: {"type":"${type}","item_id":"${item_id}","output_index":${output_index},${tool ? '' : '"content_index":0,"logprobs":[],'}"delta":`;
    let events = '';
    for (const piece of quoted) events += `${before}${piece},"sequence_number":${this.sequence++}}\n\n`;
    return events;
  }

  closing(finish: FinishReason): string {
    const { tool, content } = this.output;
    let events = tool
      ? this.event('function_call_arguments.done', { ...this.place, name: tool, arguments: content })
      : this.partEvent('output_text.done', 0, { text: content, logprobs: [] }) +
        this.partEvent('content_part.done', 0, { part: textPart(content) });
    if (finish === 'refusal' && !tool) {
      events += this.partEvent('content_part.added', 1, { part: { ...REFUSAL_PART, refusal: '' } });
      events += this.partEvent('refusal.delta', 1, { delta: DECLINED });
      events += this.partEvent('refusal.done', 1, { refusal: DECLINED });
      events += this.partEvent('content_part.done', 1, { part: REFUSAL_PART });
    }
    events += this.event('output_item.done', {
      output_index: this.place.output_index,
      item: this.item(finish),
    });
    return events + this.event(ENDINGS[finish].event, { response: this.whole(finish) });
  }

  error(refusal: Refusal): string {
    return namedEvent({ ...errorAfter200(refusal), type: 'error', sequence_number: this.sequence++ });
  }

  /** With no `finish`, the item as it begins. */
  private item(finish?: FinishReason): object {
    const { tool, content } = this.output;
    const id = this.place.item_id;
    const ended = finish && ENDINGS[finish].status === 'completed' ? 'completed' : 'incomplete';
    const status = finish ? ended : 'in_progress';
    if (tool) {
      const call = { call_id: `call_${this.head.id}`, name: tool, arguments: finish ? content : '' };
      return { id, type: 'function_call', status, ...call };
    }
    const parts = [textPart(content), ...(finish === 'refusal' ? [REFUSAL_PART] : [])];
    return { id, type: 'message', status, role: 'assistant', content: finish ? parts : [] };
  }

  private response(state: object): object {
    const { id, date, request, scriptId, turn } = this.head;
    const tokens = Math.max(0, this.output.inputTokens - (request.preambleTokens ?? 0)) + this.shownTokens;
    return {
      id: `resp_${id}_${turn + 1}_${tokens}${scriptId === undefined ? '' : `_${scriptId}`}`,
      object: 'response',
      created_at: Math.floor(date / 1000),
      model: request.model,
      error: null,
      incomplete_details: null,
      instructions: null,
      max_output_tokens: request.maxTokens ?? null,
      metadata: {},
      parallel_tool_calls: true,
      temperature: 1,
      top_p: 1,
      tool_choice: 'auto',
      tools: [],
      ...state,
    };
  }

  private reasoningAdded(): string {
    return this.event('output_item.added', { output_index: 0, item: { ...this.reasoning[0], summary: [] } });
  }

  private summaryEvent(name: string, fields: object): string {
    const place = { item_id: `rs_${this.head.id}`, output_index: 0, summary_index: 0 };
    return this.event(`reasoning_summary_${name}`, { ...place, ...fields });
  }

  private partEvent(name: string, index: number, fields: object): string {
    return this.event(name, { ...this.place, content_index: index, ...fields });
  }

  private event(name: string, fields: object): string {
    return namedEvent({ type: `response.${name}`, ...fields, sequence_number: this.sequence++ });
  }
}
