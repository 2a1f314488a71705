// A search's answer. The terminal, Markdown, JSON, the page and best.yaml's comments only show it.

import { join } from 'node:path';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { isNote, type Warning } from '../../engine/results/manifest-warnings.ts';
import { counted } from '../../engine/results/phrase.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { type CommandAnswer, styled } from '../../report/answer/answer.ts';
import { wordPremises } from '../../report/answer/rests-on.ts';
import { IN_ENGLISH } from '../../report/wording/names.ts';
import { PlainVoice } from '../../report/wording/page-voice.ts';
import { describeLevels } from '../stress/names.ts';
import { nameSettings } from './names.ts';
import type { TuneResult } from './result.ts';
import { figuresBlock, settingsTable } from './tables.ts';
import { leadFor } from './words.ts';

export const FILES = { best: 'best.yaml', candidates: 'candidates.csv', page: 'index.html' };

export function tuneAnswer(result: TuneResult, dir: string): CommandAnswer {
  const { sentences, tone } = leadFor(result);
  const [headline = '', ...rest] = sentences;
  const hasBest = Object.keys(result.best).length > 0;
  return {
    blocks: [
      [styled(tone, headline), ...rest],
      [settingsTable(result)],
      figuresBlock(result, 'screen'),
      [
        ...listNotes(result),
        hasBest && `Scenario: ${join(dir, FILES.best)}`,
        `Page: ${join(dir, FILES.page)}`,
      ],
    ],
    ...wordGrounds(result),
    fitsScreen: true,
  };
}

/** Words all that `run` would say beside these figures. */
export function wordGrounds(result: TuneResult): Required<Pick<CommandAnswer, 'warnings' | 'restsOn'>> {
  const voice = new PlainVoice();
  // The search's own figures rest on more runs than the scenario asks for, so only `compare` is short of them.
  const word = (each: Warning): string =>
    each.kind === 'few-runs'
      ? `${FILES.best} has too few runs for compare to detect any difference. Set runs to ${MIN_RUNS} or more.`
      : voice.warning(each);
  const notes = result.warnings.filter(isNote).map(word);
  if (result.warmupMs)
    notes.push(`The figures leave out the warm-up, the first ${formatValue(result.warmupMs, 'ms')}.`);
  return {
    warnings: [...new Set(result.warnings.filter((each) => !isNote(each)).map(word))],
    restsOn: [...wordPremises(IN_ENGLISH, result.restsOn), ...notes.map((text) => ({ text, miss: false }))],
  };
}

export function listNotes(result: TuneResult): string[] {
  const { setAside, own, runs, candidates, overturned } = result;
  const reason = setAside[0]?.reason.split('\n')[0];
  const failed = overturned ? `; ${overturned} that looked better did not hold in fresh runs` : '';
  return [
    describeEdges(result),
    describeUnlistedWork(result),
    reason &&
      `${counted(setAside.length, 'candidate')} could not be run (see ${FILES.candidates}). The first: ${reason}`,
    own?.setAside && `The file's own settings could not be run: ${own.setAside}`,
    `The search made ${counted(runs, 'run')} of ${counted(candidates, 'candidate')}${failed}.`,
    describeThinnest(result),
  ].filter((note): note is string => Boolean(note));
}

function describeThinnest({ thinnest, feasible }: TuneResult): string | false {
  if (!thinnest) return feasible && 'The winner was not tried under trouble; stress does that.';
  const rest = 'This is from a few runs; stress measures the margins.';
  if (thinnest.length === 0) return `No trouble of an ordinary bad day broke the winner. ${rest}`;
  const levels = thinnest.map(({ trouble, breaks }) => describeLevels({ [trouble]: breaks }));
  return `Thinnest margins: the winner breaks under ${new Intl.ListFormat('en', { type: 'disjunction' }).format(levels)}. ${rest}`;
}

/** The lead has already said so of the objective, if nothing else stops it. */
function describeEdges({ leeway, best, objective, binds }: TuneResult): string | false {
  const names = nameSettings(Object.keys(best));
  const edges = leeway
    .filter(({ path, edge }) => edge && (binds || path !== objective.name))
    .map(({ path, edge }) => `${names.get(path)} (${edge === 'min' ? 'lowest' : 'highest'} value)`);
  return edges.length > 0 && `A wider range may do better for: ${edges.join(', ')}.`;
}

/** Gives the shares of failed and degraded jobs, where the table has no row for them and the lead is silent. */
function describeUnlistedWork(result: TuneResult): string | false {
  const { figures, status } = result;
  if (!figures) return false;
  const isListed = (metric: string): boolean =>
    figures.constraints.some(
      (each) =>
        each.metric === metric &&
        each.over === 'mean' &&
        !each.class &&
        (!each.implied || metric === result.binds?.metric),
    );
  const clauses = [
    { share: figures.errorRate, fate: 'end in error', metric: 'error_rate' },
    { share: figures.degraded, fate: 'are degraded', metric: 'degraded_share' },
  ]
    .filter(
      ({ share, metric }) => share > 0 && !isListed(metric) && (share <= ONE_PERCENT || status === 'missed'),
    )
    .map(({ share, fate }) => `${formatShare(share)} of the jobs ${fate}`);
  return clauses.length > 0 && `With these settings ${clauses.join(' and ')}.`;
}

export function describeVary({ vary }: Pick<TuneResult, 'vary'>): string[] {
  return Object.entries(vary).map(
    ([path, values]) =>
      `${path}: ${Array.isArray(values) ? values.join(', ') : `${values.min} to ${values.max}`}`,
  );
}
