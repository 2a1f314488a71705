import * as z from 'zod';
import { MODEL } from '../../../engine/run/stage.ts';
import { ADVISED_TIMEOUT_MS, defineSdk, maxRetries, milliseconds, TIME_FORMS } from './sdk.ts';

type Modules = [typeof import('ai'), typeof import('@ai-sdk/openai')];
type StreamText = Modules[0]['streamText'];

const timeouts = z.strictObject({ totalMs: milliseconds, stepMs: milliseconds, chunkMs: milliseconds });

export const ai = defineSdk({
  packages: ['ai', '@ai-sdk/openai'],
  options: z.strictObject({ maxRetries, timeout: z.union([timeouts, ...TIME_FORMS]).optional() }),
  adapt: (modules, options) => (connection) => {
    const [{ generateText, streamText }, { createOpenAI }] = modules as Modules;
    // The provider's default model would post to /v1/responses.
    const model = createOpenAI(connection).chat(MODEL);

    return async ({ messages, signal, stream, maxTokens }, show) => {
      const call = {
        ...options,
        model,
        messages: [...messages],
        abortSignal: signal,
        maxOutputTokens: maxTokens,
      };
      const { text, finishReason } = await (stream ? readStream(streamText, call, show) : generateText(call));
      return { text, truncated: finishReason === 'length' };
    };
  },
  advised: {
    how: 'onError, a timeout of 60 s in all, and a check of finishReason',
    adapt: (modules) => (connection) => {
      const [{ streamText }, { createOpenAI }] = modules as Modules;
      const model = createOpenAI(connection).chat(MODEL);
      return async ({ messages, signal }) => {
        const call = { model, messages: [...messages], abortSignal: signal, timeout: ADVISED_TIMEOUT_MS };
        const { text, finishReason } = await readStream(streamText, call);
        if (finishReason !== 'stop') throw new Error(`finishReason: ${finishReason}`);
        return { text, truncated: false };
      };
    },
  },
});

/** The loop ends quietly on an error, which only `onError` hears of. */
async function readStream(
  streamText: StreamText,
  call: Parameters<StreamText>[0],
  show?: (text: string) => void,
): Promise<{ text: string; finishReason: string }> {
  const errors: unknown[] = [];
  const result = streamText({ ...call, onError: ({ error }) => void errors.push(error) });
  let text = '';
  for await (const piece of result.textStream) {
    text += piece;
    show?.(piece);
  }
  if (errors.length > 0) throw errors[0];
  return { text, finishReason: await result.finishReason };
}
