// What several experiments say alike. Their Arabic, like all the experiments', was written by a language model.

import type { ClaimSource } from '../engine/results/claim.ts';
import type { Figure } from '../engine/results/figure.ts';
import type { LocalText } from '../engine/results/local-text.ts';
import type { Metric } from '../engine/results/metrics.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';

type Claims = NonNullable<ScenarioInput['claims']>;

/** A claim that names a source of its own keeps it. */
export function claimsOf(source: ClaimSource, claims: Claims): Claims {
  return claims.map((claim) => ({ source, ...claim }));
}

/** The part of a claim that measures a count as a share of the jobs. */
export function perJob(metric: Metric): Pick<Claims[number], 'metric' | 'dividedBy'> {
  return { metric, dividedBy: { metric: 'jobs' } };
}

/** Figures of one set-up share its caption. One that has no name takes its form's. */
export function figuresWith(
  caption: LocalText,
  figures: (Omit<Figure, 'name'> & { name?: string })[],
): Figure[] {
  return figures.map((figure) => ({ name: figure.form, ...figure, caption }));
}

const PARAMETERS = {
  chapter: { en: 'The set-up is the chapter’s.', ar: 'الإعداد من الفصل.' },
  'chapter-idea': {
    en: 'The idea is the chapter’s, and we chose the parameters.',
    ar: 'الفكرة من الفصل والمعاملات من اختيارنا.',
  },
  ours: { en: 'The set-up is ours.', ar: 'الإعداد من اختيارنا.' },
  essay: {
    en: 'The idea is the essay’s, and we chose the parameters.',
    ar: 'الفكرة من المقالة والمعاملات من اختيارنا.',
  },
};

/** A figure's caption: the set-up, and whose it is. */
export function setUp(whose: keyof typeof PARAMETERS, en: string, ar: string): { en: string; ar: string } {
  return { en: `${en} ${PARAMETERS[whose].en}`, ar: `${ar} ${PARAMETERS[whose].ar}` };
}

export const WITHOUT_JITTER = { en: 'Without jitter', ar: 'بلا jitter' };
export const WITH_JITTER = { en: 'With jitter', ar: 'مع jitter' };

export const CHAPTER_HAS_NO_FIGURES = {
  en: 'The chapter gives no figures for this, so the parameters are ours.',
  ar: 'لا يذكر الفصل أرقامًا لهذا، فالمعاملات من اختيارنا.',
};
export const ESSAY_HAS_NO_NUMBERS = {
  en: 'The essay has no numbers: the parameters and the bounds are ours.',
  ar: 'لا أرقام في المقالة، فالمعاملات والحدود من اختيارنا.',
};
