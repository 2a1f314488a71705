import { expect, test } from 'vitest';
import { fillPages } from './pages.ts';
import { caseRows, scorecardRows } from './scorecard.ts';

test("the manual's cases and scorecard are current", async () => {
  const [page] = await fillPages({ cases: caseRows, scorecard: scorecardRows });
  expect(page.text).toMatch(/generated: cases[\s\S]*generated: scorecard/);
  expect(page.text, `docs/${page.name} is stale. Run: npm run docs`).toBe(page.filled);
});
