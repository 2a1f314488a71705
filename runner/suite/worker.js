import '../typescript.js';

export default (await import('./task.ts')).perform;
