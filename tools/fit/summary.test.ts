import { expect, test } from 'vitest';
import { log } from '../../runner/logs/testing/files.ts';
import { summaryOf } from './summary.ts';

test('it names the column of each role, and says when there is none for the status', async () => {
  const summary = summaryOf('a.csv', await log('ts,total_ms\n2026-01-05 10:00,900\n2026-01-05 10:00,800'));
  expect(summary).toContain('Columns: time = ts, latency = total_ms. No status or error was found');
  expect(summary).toContain('whole minutes');
});

test('it says how many jobs the requests were', async () => {
  const summary = summaryOf('a.csv', await log('job_id,success,total_ms\nx,false,30\nx,true,800'));
  expect(summary).toContain('status = success, job = job_id, latency = total_ms. Its retries (1)');
  expect(summary).toContain('leaves 1 job.');
});
