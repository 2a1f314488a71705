// A finding in words. The terminal, `--json` and the page differ only in their voice.

import { JUDGE_PHRASES } from '../../engine/judge/phrases.ts';
import { Voice } from '../../engine/judge/voice.ts';
import { wordWarning } from '../../engine/judge/warning.ts';
import type { ArmDifference, Finding, Shares, Statement } from '../../engine/results/finding.ts';
import { formatShare } from '../../engine/results/format.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import type { Sweep } from '../../engine/results/point.ts';
import { FINDING_ENGLISH, type FindingPhrase } from './finding-en.ts';

export type FindingVoice = Voice<FindingPhrase>;

const MOST_SHARES = 4;

/** English, with the scenario's own names. */
export function plainVoice(sweep: Sweep): FindingVoice {
  return new Voice({ ...JUDGE_PHRASES, ...FINDING_ENGLISH }, sweep);
}

/** A sentence for each statement. */
export function wordFinding(voice: FindingVoice, { statements }: Finding): string[] {
  return statements.map((statement, index) => wordStatement(voice, statement, statements[index - 1]));
}

function wordStatement(voice: FindingVoice, statement: Statement, previous: Statement | undefined): string {
  switch (statement.kind) {
    case 'horizon':
      return wordWarning(voice, 'horizon', statement.values);
    case 'unmet':
      return voice.say('finding.unmet', { failed: statement.failed, checks: statement.checks });
    case 'shares':
      return voice.say(`finding.${statement.of}`, {
        at: voice.at(statement),
        shares: shares(voice, statement),
      });
    case 'extent':
      return voice.say('finding.extent', { points: statement.points, swept: statement.swept });
    case 'starved':
      return voice.say('finding.starved', {
        name: voice.workClass(statement.class),
        arm: voice.armAt(statement),
        share: voice.share(statement.share),
        whole: voice.share(statement.whole),
      });
    case 'uneven': {
      const { bad, runs, worst } = statement;
      return voice.say('finding.uneven', {
        bad,
        runs,
        arm: voice.armAt(statement),
        worst: voice.share(worst),
      });
    }
    case 'fewer-jobs':
      return voice.say('finding.fewer-jobs', {
        arm: voice.arm(statement.arm),
        than: voice.arm(statement.than),
        share: voice.share(statement.share),
        at: voice.at(statement),
      });
    case 'completion':
      return voice.say(`finding.completes.${statement.verdict}`, contrast(voice, statement));
    case 'difference': {
      const follows = previous?.kind === 'difference' || previous?.kind === 'completion';
      return voice.say(follows ? `finding.also.${statement.verdict}` : `finding.${statement.verdict}`, {
        ...contrast(voice, statement),
        metric: voice.metric(statement.metric),
        gaps: voice.list(gaps(voice, statement), 'semicolon'),
      });
    }
    case 'no-difference':
      return voice.say('finding.no-difference', { runs: statement.runs });
    case 'medians': {
      const figures = statement.ranges.map(({ metric, ...ends }) => {
        const [low = '', high = ''] = [ends.low, ends.high].map((end) =>
          voice.value(end, METRICS[metric].unit),
        );
        const phrase = low === high ? 'finding.figure' : 'finding.figure-range';
        return voice.say(phrase, { metric: voice.metric(metric), value: low, low, high });
      });
      return voice.say('finding.medians', { arm: voice.arm(statement.arm), figures: voice.list(figures) });
    }
    case 'warmup':
      return voice.say('finding.warmup', { time: voice.span(statement.ms) });
    default:
      return voice.say(`finding.${statement.kind}`);
  }
}

/** Arms that read the same share it. Of many, the middle ones are given as a range. */
function shares(voice: FindingVoice, { of, arms }: Shares): string {
  const groups = [...new Set(arms.map(({ share }) => formatShare(share)))].map((text) =>
    arms.filter(({ share }) => formatShare(share) === text),
  );
  const shareOf = (group: Shares['arms'], index = 0): string => voice.share(group.at(index)?.share ?? 0);
  if (of === 'incomplete' && groups.length === 1 && arms.length > 1) {
    return voice.say('finding.share-in-all', { share: shareOf(arms) });
  }
  const texts = groups.map((group) =>
    voice.say('finding.share', { share: shareOf(group), arms: names(voice, group) }),
  );
  if (groups.length > MOST_SHARES) {
    const middle = groups.slice(MOST_SHARES - 2, -1).flat();
    const range = { low: shareOf(middle, -1), high: shareOf(middle), n: middle.length };
    texts.splice(MOST_SHARES - 2, groups.length - MOST_SHARES + 1, voice.say('finding.share-between', range));
  }
  return voice.list(texts);
}

function names(voice: FindingVoice, arms: Shares['arms']): string {
  const [first = '', second = ''] = arms.slice(0, 2).map(({ arm }) => voice.arm(arm));
  if (arms.length === 1) return first;
  return voice.say(arms.length === 2 ? 'finding.two-arms' : 'finding.many-arms', {
    first,
    second,
    n: arms.length - 1,
  });
}

function contrast(
  voice: FindingVoice,
  { arm, baseline, points, swept }: Pick<ArmDifference, 'arm' | 'baseline' | 'points' | 'swept'>,
): Record<string, string> {
  const where =
    swept > 1 &&
    voice.say(points === swept ? 'finding.all-points' : 'finding.some-points', { points, swept });
  return { arm: voice.arm(arm), baseline: voice.arm(baseline), where: where || '' };
}

function gaps(voice: FindingVoice, difference: ArmDifference): string[] {
  const { unit } = METRICS[difference.metric];
  return difference.gaps.map((gap) => {
    const times = unit === 'ms' && timesAsLong(voice, gap);
    return voice.say('finding.gap', {
      statistic: voice.say(`statistic.${difference.statistic}`),
      value: voice.value(gap.value, unit),
      baseline: voice.value(gap.baseline, unit),
      times: times ? voice.say('finding.times', { times }) : '',
      at: voice.at(gap),
    });
  });
}

/** `13× sooner` or `2× as long`. Nothing, for times too close or too unlike for a ratio to say anything. */
export function timesAsLong(
  voice: FindingVoice,
  { value, baseline, isUnlike }: ArmDifference['gaps'][number],
): string | undefined {
  const ratio = Math.max(value, baseline) / Math.min(value, baseline);
  if (isUnlike || !Number.isFinite(ratio) || ratio < 1.1) return undefined;
  const rounded = Number(ratio.toPrecision(2));
  return voice.say(value < baseline ? 'finding.sooner' : 'finding.as-long', {
    ratio: voice.value(rounded, 'ratio'),
  });
}
