import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';

/** A table's rows as any other program would read them. */
export function csv(...path) {
  return parse(readFileSync(join(...path)), { columns: true });
}

/** The text of every CSV file under a folder, by its relative path. */
export function csvFiles(dir) {
  const names = readdirSync(dir, { recursive: true }).filter((name) => name.endsWith('.csv'));
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(join(dir, name), 'utf8')]));
}

export function manifestIn(dir) {
  return JSON.parse(readFileSync(join(dir, 'manifest.json'), 'utf8'));
}

/** Waits for something that another process will do. The test's own timeout bounds it. */
export async function until(condition) {
  for (;;) {
    try {
      if (condition()) return;
    } catch {}
    await sleep(10);
  }
}

/** `rows` without the columns that come after those of `older`, so that only a column added at the end is forgiven. */
export function inColumnsOf(older, rows) {
  const width = Object.keys(older[0]).length;
  return rows.map((row) => Object.fromEntries(Object.entries(row).slice(0, width)));
}
