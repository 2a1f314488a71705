import { load } from '../loader/load.js';

process.setSourceMapsEnabled(true);
export const { performBatch, rehearse } = await load(new URL('./task.ts', import.meta.url));
