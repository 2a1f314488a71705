import { z } from 'zod';
import { MODEL } from '../../../engine/run/stage.ts';
import { ADVISED_TIMEOUT_MS, defineSdk, maxRetries, milliseconds, TIME_FORMS } from './sdk.ts';

type Modules = [typeof import('ai'), typeof import('@ai-sdk/openai')];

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
      if (!stream) {
        const { text, finishReason } = await generateText(call);
        return { text, truncated: finishReason === 'length' };
      }
      const errors: unknown[] = [];
      const result = streamText({ ...call, onError: ({ error }) => void errors.push(error) });
      let text = '';
      for await (const piece of result.textStream) {
        text += piece;
        show(piece);
      }
      if (errors.length > 0) throw errors[0];
      return { text, truncated: (await result.finishReason) === 'length' };
    };
  },
  advised: {
    how: 'onError, a timeout of 60 s in all, and a check of finishReason',
    adapt: (modules) => (connection) => {
      const [{ streamText }, { createOpenAI }] = modules as Modules;
      const model = createOpenAI(connection).chat(MODEL);
      return async ({ messages, signal }) => {
        const errors: unknown[] = [];
        const result = streamText({
          model,
          messages: [...messages],
          abortSignal: signal,
          timeout: ADVISED_TIMEOUT_MS,
          onError: ({ error }) => void errors.push(error),
        });
        let text = '';
        for await (const piece of result.textStream) text += piece;
        if (errors.length > 0) throw errors[0];
        const reason = await result.finishReason;
        if (reason !== 'stop') throw new Error(`finishReason: ${reason}`);
        return { text, truncated: false };
      };
    },
  },
});
