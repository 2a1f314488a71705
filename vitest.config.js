// A file named *.slow.test.ts starts processes or a browser, waits on the real clock, or computes for over a
// second. Every other test file is in the quick set.

import { defaultExclude } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const SLOW = '**/*.slow.test.ts';

const COMMON = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // Loading the source afresh for each file costs more than most files' tests. So files share a process,
  // and a test puts back any global that it changes.
  isolate: false,
  setupFiles: ['cli/testing/setup.ts'],
};

/** The files that take longest. Begun last, one would leave the other cores idle. */
const LONGEST = /\/(guide|playground|resume|titles|reference)\.slow\.test\.ts$/;

/** With no earlier run to go by, as in CI, Vitest takes the largest file for the longest. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ project, moduleId }) => (project.name === 'quick' ? 2 : LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default {
  test: {
    // The default leaves one core idle, which on a machine of two is half.
    maxWorkers: '100%',
    sequence: { sequencer: LongestFirst },
    projects: [
      { test: { ...COMMON, name: 'quick', include: ['**/*.test.ts'], exclude: [...defaultExclude, SLOW] } },
      { test: { ...COMMON, name: 'slow', include: [SLOW] } },
    ],
  },
};
