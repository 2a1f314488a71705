import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tidegauge } from '../testing/command.ts';

const fileOf = (text) => join(scratch({ 'mock.yaml': text }), 'mock.yaml');

test.each([
  ['providr: {}', 'mock.yaml:1:1: providr: unknown key "providr". Did you mean "provider"?'],
  ['provider:\n  tokenDelay: 60', 'mock.yaml:2:3: provider.tokenDelay: 60 has no unit'],
])('refuses %j', async (text, message) => {
  expect(await tidegauge(['serve', fileOf(text), '--port', '0'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
