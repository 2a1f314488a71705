import { CHAPTER_LESSONS } from './chapter.ts';
import { CHAPTER_IDEA_LESSONS } from './chapter-ideas.ts';
import { ESSAY_LESSONS } from './essay.ts';
import type { Lesson } from './lesson.ts';
import { OUR_LESSONS } from './ours.ts';
import { SIMULATOR_LESSONS } from './simulators.ts';

/** By the name of the experiment. */
export const LESSONS = new Map<string, Lesson>(
  [CHAPTER_LESSONS, CHAPTER_IDEA_LESSONS, ESSAY_LESSONS, SIMULATOR_LESSONS, OUR_LESSONS].flatMap((each) =>
    Object.entries(each),
  ),
);
