import { load } from './runner/loader/load.js';

export const { createClient, runScenario, startMock } = await load(
  new URL('./runner/library/index.ts', import.meta.url),
);
