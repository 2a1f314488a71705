import type { Case, Evidence } from './case.ts';
import { doesNotCrash, gapsIn, returnsNothingWrong, sendsARequest } from './rules.ts';

const LONGEST_QUOTE = 80;
const MOST_GAPS_SHOWN = 5;

export interface Verdict extends Pick<Case, 'name' | 'staged' | 'why' | 'mend'> {
  passed: boolean;
  /** A few words on what went wrong. */
  flaw: string | undefined;
  observed: string;
}

/** `canAnswer` is whether the client read the answer of the case with no fault. */
export function judge(staged: Case, evidence: Evidence, canAnswer: boolean): Verdict {
  const broken = [doesNotCrash, sendsARequest, returnsNothingWrong, ...staged.rules]
    .map((rule) => rule(evidence))
    .find(Boolean);
  const isUnearned = !canAnswer && evidence.result.ended !== 'answer';
  const flaw =
    broken ?? (isUnearned ? 'gives no answer with no fault either, so this shows nothing' : undefined);
  const account = describe(evidence, staged);
  const { name, why, mend } = staged;
  return {
    name,
    passed: !flaw,
    observed: flaw ? `${flaw}: ${account}` : account,
    flaw,
    staged: staged.staged,
    why,
    mend,
  };
}

function describe(evidence: Evidence, { caller }: Case): string {
  const { arrivals, billed } = evidence;
  const gaps = gapsIn(evidence);
  const showsGaps = gaps.length > 0 && gaps.length <= MOST_GAPS_SHOWN && !caller?.calls;
  const requests = `${arrivals.length} request${arrivals.length === 1 ? '' : 's'}`;
  return `${requests}${showsGaps ? ` (${gaps.map(spell).join(', ')} apart)` : ''}, ${billed} billed; ${endOf(evidence)}`;
}

function endOf(evidence: Evidence): string {
  const { result } = evidence;
  if (result.ended === 'never') return `still going after ${spell(result.at)}`;
  if (result.ended !== 'answer') return `failed with ${quote(result.message)}`;
  return returnsNothingWrong(evidence) ? `returned ${quote(result.text)}` : 'returned the whole answer';
}

function spell(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}

function quote(text: string): string {
  const trimmed = text.trim();
  return JSON.stringify(trimmed.length > LONGEST_QUOTE ? `${trimmed.slice(0, LONGEST_QUOTE)}…` : trimmed);
}
