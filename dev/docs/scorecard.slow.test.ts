import { expect, test } from 'vitest';
import { fillPages } from './pages.ts';
import { scorecardRows } from './scorecard.ts';

test("the manual's scorecard is current", async () => {
  const [page] = await fillPages({ scorecard: scorecardRows });
  expect(page.text, `docs/${page.name} is stale. Run: npm run docs`).toBe(page.filled);
});
