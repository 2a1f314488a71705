import { ScriptedRequest } from '../script.ts';
import { onStage } from './stage.ts';

export const CHAT = '/v1/chat/completions';
export const MESSAGES = '/v1/messages';
export const RESPONSES = '/v1/responses';
export const user = (content) => ({ role: 'user', content });
export const assistant = (content) => ({ role: 'assistant', content });

/** A stage in memory, with a bare fetch to post to it. */
export function posting(settings, play) {
  return onStage({ transport: 'memory' }, settings, (stage) => {
    const headers = { 'x-api-key': 'key', 'anthropic-version': '2026-10-21' };
    const post = (path, body) =>
      stage.fetch(stage.url + path, {
        method: 'POST',
        headers,
        body: typeof body === 'string' ? body : JSON.stringify({ model: 'any', max_tokens: 99, ...body }),
      });
    return play({ ...stage, post, promptOf: (job) => new ScriptedRequest(job).messages[0] });
  });
}
