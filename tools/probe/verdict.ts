import { counted } from '../../engine/results/phrase.ts';
import type { CallEnd, Case, CaseRecord } from './case.ts';
import { type Advice, FLAWS, type Flaw } from './flaws.ts';
import { doesNotCrash, gapsIn, returnsNothingWrong, sendsARequest } from './rules.ts';

const LONGEST_QUOTE = 80;
const MOST_GAPS_SHOWN = 5;
const UNEXERCISED = { stream: 'does not stream', retry: 'never retries' };

export interface CaseVerdict extends Pick<Case, 'name' | 'staged'>, Advice {
  passed: boolean;
  /** False if the client never met what the case is about. It has then neither passed nor failed. */
  applicable: boolean;
  /** A few words on what went wrong. */
  flaw: string | undefined;
  /** When a call that outlasted the deadline did end, where that could be simulated. */
  endsAtMs: number | undefined;
  observed: string;
}

/** What the controls have shown of a client. */
interface Habits {
  answers: boolean;
  retries: boolean;
}

export function judge(staged: Case, evidence: CaseRecord, habits: Habits): CaseVerdict {
  const { name, needs, about } = staged;
  const { result } = evidence;
  // A request for a whole answer meets another fault than the one that is staged for a stream.
  const isMissed = needs === 'stream' && !evidence.streamed;
  const broken = [doesNotCrash, sendsARequest, returnsNothingWrong, ...(isMissed ? [] : staged.rules)]
    .map((rule) => rule(evidence))
    .find(Boolean);
  const flaw: Flaw | undefined =
    broken ?? (!habits.answers && result.ended !== 'answer' ? 'noControl' : undefined);
  const isUntempted = needs === 'retry' && !habits.retries && evidence.arrivals.length === 1;
  const lacking = !flaw && needs && (isMissed || isUntempted) ? UNEXERCISED[needs] : undefined;
  const { why = FLAWS[about[0] as Flaw].why, mend } =
    flaw && (isMissed || !about.includes(flaw)) ? FLAWS[flaw] : staged;
  const says = flaw && FLAWS[flaw].says;
  return {
    name,
    passed: !flaw && !lacking,
    observed: [says ?? lacking, describe(evidence, staged)].filter(Boolean).join(': '),
    flaw: says,
    staged: staged.staged,
    why,
    mend,
    applicable: !lacking,
    endsAtMs: result.ended === 'never' && result.later?.ended !== 'never' ? result.later?.at : undefined,
  };
}

export function hasFailed({ passed, applicable }: CaseVerdict): boolean {
  return applicable && !passed;
}

function describe(evidence: CaseRecord, { caller }: Case): string {
  const { arrivals, billed, result, answer } = evidence;
  const gaps = gapsIn(evidence);
  const showsGaps = gaps.length > 0 && gaps.length <= MOST_GAPS_SHOWN && !caller?.calls;
  const requests = counted(arrivals.length, 'request');
  return `${requests}${showsGaps ? ` (${gaps.map(spell).join(', ')} apart)` : ''}, ${billed} billed; ${endOf(result, answer)}`;
}

function endOf(result: CallEnd, answer: string): string {
  if (result.ended === 'answer')
    return returnsNothingWrong({ result, answer })
      ? `returned ${quote(result.text)}`
      : 'returned the whole answer';
  if (result.ended !== 'never') return `failed with ${quote(result.message)}`;
  const { at, later, isLooping } = result;
  const going = `still going after ${spell(at)}`;
  if (isLooping) return `${going}, when the probe stopped the loop`;
  if (!later) return `${going}, when the probe ended it. A longer --deadline shows when it ends by itself`;
  if (later.ended === 'never') return `${going}, and also after ${spell(later.at)}`;
  return `${going}. Left alone, it ended after ${spell(later.at)} and ${endOf(later, answer)}`;
}

export function spell(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const [size, unit] = ms < 120_000 ? [1000, 's'] : ms < 7_200_000 ? [60_000, 'min'] : [3_600_000, 'h'];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

function quote(text: string): string {
  const trimmed = text.trim();
  return JSON.stringify(trimmed.length > LONGEST_QUOTE ? `${trimmed.slice(0, LONGEST_QUOTE)}…` : trimmed);
}
