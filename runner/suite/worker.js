import { load } from '../loader/load.js';

process.setSourceMapsEnabled(true);
export default (await load(new URL('./task.ts', import.meta.url))).perform;
