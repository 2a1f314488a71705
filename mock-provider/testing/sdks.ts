// The real SDKs, all pointed at one mock on a loopback socket.

import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI, { AzureOpenAI } from 'openai';
import { ScriptedRequest } from '../script.ts';
import { onStage } from './stage.ts';

/** One job of 100 input tokens that thinks for 7 before each answer. */
export function withSdks(settings, play, outputTokens = 13) {
  return onStage({ transport: 'http' }, { tokenDelay: '0.1ms', ...settings }, ({ url, script, provider }) => {
    const job = Object.assign(script(100, outputTokens), { reasoningTokens: 7 });
    const options = { apiKey: 'key', baseURL: `${url}/v1`, maxRetries: 0 };
    return play({
      job,
      provider,
      messages: new ScriptedRequest(job).messages,
      openai: new OpenAI(options),
      anthropic: new Anthropic({ ...options, baseURL: url }),
      ai: createOpenAI(options),
      azure: (where) =>
        new AzureOpenAI({ apiKey: 'key', apiVersion: '2024-10-21', maxRetries: 0, ...where(url) }),
    });
  });
}
