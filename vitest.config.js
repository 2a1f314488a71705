// A file named *.slow.test.ts starts processes or a browser, waits on the real clock, or computes for over a
// second. Every other test file is in the quick set.

import { defaultExclude } from 'vitest/config';

const SLOW = '**/*.slow.test.ts';

const COMMON = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // Loading the source afresh for each file costs more than most files' tests. So files share a process,
  // and a test puts back any global that it changes.
  isolate: false,
  setupFiles: ['cli/testing/setup.ts'],
};

export default {
  test: {
    // The default leaves one core idle, which on a machine of two is half.
    maxWorkers: '100%',
    projects: [
      { test: { ...COMMON, name: 'quick', include: ['**/*.test.ts'], exclude: [...defaultExclude, SLOW] } },
      { test: { ...COMMON, name: 'slow', include: [SLOW] } },
    ],
  },
};
