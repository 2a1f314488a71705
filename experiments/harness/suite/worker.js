import '../../../lib/typescript.js';

export default (await import('./task.ts')).perform;
