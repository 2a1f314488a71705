// The set-ups, the figures that were recorded for them, and the table of predicted against measured.

import { readFileSync, writeFileSync } from 'node:fs';
import type { TextTable } from '../../report/answer/answer.ts';
import { LIBRARY_SETUPS } from './libraries.ts';
import { LLAMA_SETUPS } from './llama.ts';
import { PROXY_SETUPS } from './proxies.ts';
import { type Figures, predict, type SetupMeasurement, type ValidationSetup } from './setup.ts';

export const SETUPS: ValidationSetup[] = [...LIBRARY_SETUPS, ...PROXY_SETUPS, ...LLAMA_SETUPS];

const RECORD = new URL('recorded.json', import.meta.url);
const TOLERANCE = { share: 0.1, points: 3 };

export type Measurements = Record<string, SetupMeasurement & { versions: string }>;

export function readRecord(): Measurements {
  return JSON.parse(readFileSync(RECORD, 'utf8'));
}

/** The record keeps its figures for the set-ups that were not run. */
export function addToRecord(measured: Measurements): void {
  const all = { ...readRecord(), ...measured };
  const lines = SETUPS.flatMap(({ name }) => (all[name] ? `  "${name}": ${JSON.stringify(all[name])}` : []));
  writeFileSync(RECORD, `{\n${lines.join(',\n')}\n}\n`);
}

export function listMisses(predicted: Figures, measured: Figures): string[] {
  const isNear = (ours = 0, real = 0): boolean => Math.abs(ours - real) <= TOLERANCE.share * real;
  const checks = {
    requests: measured.requests.every((real, index) => isNear(predicted.requests[index], real)),
    failed: Math.abs(predicted.failedPercent - measured.failedPercent) <= TOLERANCE.points,
    p50: isNear(predicted.p50, measured.p50),
    p95: isNear(predicted.p95, measured.p95),
  };
  return Object.entries(checks).flatMap(([name, isMet]) => (isMet ? [] : name));
}

/** Each cell has the predicted figure, and then the measured one. */
export async function compare(measurements: Measurements): Promise<TextTable & { rows: string[][] }> {
  const rows: string[][] = [];
  for (const setup of SETUPS) {
    const measurement = measurements[setup.name];
    if (!measurement) continue;
    const predicted = await predict(setup, measurement.fitted);
    const both = (spell: (figures: Figures) => string | undefined): string =>
      [predicted, measurement.figures].map((figures) => spell(figures) ?? 'none').join(' / ');
    rows.push([
      setup.name,
      both(({ requests }) => requests.join('+')),
      both(({ failedPercent }) => failedPercent.toFixed(1)),
      both(({ p50 }) => p50?.toFixed(2)),
      both(({ p95 }) => p95?.toFixed(2)),
      listMisses(predicted, measurement.figures).join(', '),
    ]);
  }
  return { head: ['Set-up', 'Requests', 'Failed, %', 'p50, s', 'p95, s', 'Misses'], rows };
}
