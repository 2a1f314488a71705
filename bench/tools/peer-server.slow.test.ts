import { afterAll, expect, test } from 'vitest';
import { startPeer } from './peer-server.ts';
import { stopChildren } from './processes.ts';
import { BODY, HEADERS, PATH } from './sockets.ts';

afterAll(stopChildren);

test.each([{ kind: 'aimock' }, { kind: 'bare', body: 'data: [DONE]\n\n' }])(
  'the $kind server starts in a process of its own, and answers',
  async (peer) => {
    const url = new URL(PATH, await startPeer(peer));
    const response = await fetch(url, { method: 'POST', headers: HEADERS, body: BODY });
    expect(await response.text()).toContain('data: [DONE]');
  },
);
