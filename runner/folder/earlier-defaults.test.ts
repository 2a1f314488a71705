import { expect, test } from 'vitest';
import { withEarlierDefaults } from './earlier-defaults.ts';

const SCENARIO = {
  workload: { clients: 3 },
  sweep: {},
  arms: {
    mine: { client: './mine.js' },
    apart: { client: './mine.js', isolate: true },
    sdk: { client: 'ai' },
  },
  expect: [
    { metric: 'error_rate', max: 0 },
    { metric: 'failed', max: 0, over: 'worst' },
  ],
};

function read(formatVersion) {
  const { arms, expect: bounds } = withEarlierDefaults({
    formatVersion,
    experiments: [{ scenario: SCENARIO }],
  }).experiments[0].scenario;
  return { isolate: Object.values(arms).map(({ isolate }) => isolate), over: bounds.map(({ over }) => over) };
}

test.each([1, 2])('a folder of format %d keeps its medians and its shared modules', (format) => {
  expect(read(format)).toEqual({ isolate: [false, true, undefined], over: ['median', 'worst'] });
});

test("a later folder has today's defaults", () => {
  expect(read(3)).toEqual({ isolate: [undefined, true, undefined], over: [undefined, 'worst'] });
});
