import { findRun, type Question, type StoredRun } from '../../experiments/harness/explain/choose.ts';
import { type Story, storyOf } from '../../experiments/harness/explain/story.ts';
import { nameRun } from '../../experiments/harness/run/run.ts';
import { storyRows } from '../explain/rows.ts';
import { type JsonFlag, paint, plain, print, printJson, table, warn } from '../output.ts';

interface Flags extends Question, JsonFlag {
  job: number | 'worst';
}

export async function explain(dir: string, experiment: string, flags: Flags): Promise<void> {
  const stored = await findRun(dir, experiment, flags);
  const { cell, row } = stored;
  const story = await storyOf(stored, flags.job);
  const matches = story.differences.length === 0;
  if (!matches) warn(describeMismatch(stored, story));
  if (flags.json) {
    printJson({
      experiment,
      arm: row.arm,
      point: row.point,
      run: row.run,
      seed: row.seed,
      matches,
      ...story,
    });
    return;
  }
  const about = [
    `Job ${story.job} of ${row.jobs}`,
    story.class && `class "${story.class}"`,
    flags.job === 'worst' && 'the slowest',
  ];
  print(paint('bold', plain(`${nameRun(cell, row.run)} (simulated)`)));
  print(plain(`${about.filter(Boolean).join(', ')}.\n`));
  print(
    table(
      ['at', 'what', 'why'],
      storyRows(story, cell.arm).map((cells) => cells.map(plain)),
    ),
  );
  print(
    matches
      ? '\nThe replay matches the stored run.'
      : paint('red', '\nThe replay no longer matches the stored run.'),
  );
}

function describeMismatch({ changedInputs }: StoredRun, { differences }: Story): string {
  const cause =
    changedInputs.length > 0
      ? `${changedInputs.join(' and ')} has changed`
      : 'Either the folder was edited, or this release simulates it differently';
  return `The replay no longer matches the stored run (${differences.slice(0, 5).join('; ')}). ${cause}, so the story is the replay's.`;
}
