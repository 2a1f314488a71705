import { join } from 'node:path';
import { type CommandAnswer, styled } from '../../report/answer/answer.ts';
import { FILES } from './folder.ts';
import type { TuneResult } from './result.ts';
import { wordsFor } from './words.ts';

export function tuneAnswer(result: TuneResult, dir: string): CommandAnswer {
  const { headline, tone, settings, figures, notes } = wordsFor(result);
  const files = [
    settings.rows.length > 0 && `Scenario: ${join(dir, FILES.best)}`,
    `Page: ${join(dir, FILES.page)}`,
  ];
  return {
    blocks: [
      [styled(tone, headline)],
      [settings],
      [figures && { heading: figures.title }, figures],
      [...notes, ...files],
    ],
  };
}
