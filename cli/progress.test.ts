import { expect, test } from 'vitest';
import { TerminalProgress } from './progress.ts';
import { withTerminal } from './terminal.ts';

test('real runs with no estimate, as with a command, do not sound like a failure', async () => {
  const said = [];
  await withTerminal({ err: (text) => said.push(text) }, async () => {
    const progress = new TerminalProgress(false);
    progress.began('real', 5);
    progress.stop();
  });
  expect(said.join('')).toContain(
    'Making 5 runs on the real clock. One of the clients runs only in real time',
  );
});
