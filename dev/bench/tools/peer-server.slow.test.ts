import { afterAll, expect, test } from 'vitest';
import { startPeer } from './peer-server.ts';
import { stopChildren } from './processes.ts';
import { onLines } from './sockets.ts';

afterAll(stopChildren);

test.each([{ kind: 'aimock' }, { kind: 'bare', body: 'data: [DONE]\n\n' }])(
  'the $kind server starts in a process of its own, and answers',
  async (peer) => {
    const pieces = [];
    await onLines(await startPeer(peer), 1, (line) => line.ask((text) => pieces.push(text)));
    expect(pieces.join('')).toContain('data: [DONE]');
  },
);
