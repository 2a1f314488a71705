import { load } from './runner/loader/load.js';

export const { createClient, createFleet, runScenario, startMock, stress, tune } = await load(
  new URL('./index.ts', import.meta.url),
);
