// A file named *.slow.test.ts starts processes or a browser, waits on the real clock, or computes for over a
// second. Every other test file is in the quick set.

import { defaultExclude } from 'vitest/config';

const SLOW = '**/*.slow.test.ts';

export default {
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Loading the source afresh for each file costs more than most files' tests. So files share a process,
    // and a test puts back any global that it changes.
    isolate: false,
    maxWorkers: '100%',
    setupFiles: ['cli/testing/setup.ts'],
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['**/*.test.ts'], exclude: [...defaultExclude, SLOW] },
      },
      { extends: true, test: { name: 'slow', include: [SLOW] } },
    ],
  },
};
