// What `explain` says of one job of a stored run.

import type { JobHistory } from '../../engine/explain/history.ts';
import { historyRows } from '../../engine/explain/rows.ts';
import { nameRun } from '../../engine/run/run.ts';
import type { StoredRun } from '../../runner/folder/stored-run.ts';
import { type CommandAnswer, styled } from '../answer/answer.ts';

export function explainAnswer(stored: StoredRun, history: JobHistory, isSlowest: boolean): CommandAnswer {
  const { cell, row } = stored;
  const matches = history.differences.length === 0;
  const about = [
    // The jobs of a warm-up have numbers, but are not counted.
    cell.warmup ? `Job ${history.job}` : `Job ${history.job} of ${row.jobs}`,
    history.arrived_ms < (cell.warmup ?? 0) && 'in the warm-up',
    history.class && `class "${history.class}"`,
    isSlowest && 'the slowest',
  ];
  return {
    blocks: [
      [
        { heading: styled('strong', `${nameRun(cell, row.run)} (simulated)`) },
        `${about.filter(Boolean).join(', ')}.`,
      ],
      [{ head: ['at', 'what', 'why'], rows: historyRows(history, cell.arm) }],
    ],
    verdict: matches
      ? 'The replay matches the stored run.'
      : styled('failing', 'The replay no longer matches the stored run.'),
    warnings: matches ? [] : [describeMismatch(stored, history)],
  };
}

function describeMismatch({ changedInputs }: StoredRun, { differences }: JobHistory): string {
  const cause =
    changedInputs.length > 0
      ? `${changedInputs.join(' and ')} has changed`
      : 'Either the folder was edited, or this release simulates it differently';
  return `The replay no longer matches the stored run (${differences.slice(0, 5).join('; ')}). ${cause}, so the story is the replay's.`;
}
