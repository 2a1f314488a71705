// A finding in words. The terminal, `--json` and the page differ only in their voice.

import { type Check, wordCheck } from '../../engine/judge/expectations.ts';
import type { Voice } from '../../engine/judge/voice.ts';
import { wordWarning } from '../../engine/judge/warning.ts';
import type { ArmDifference, Finding, Shares, Statement } from '../../engine/results/finding.ts';
import { formatShare } from '../../engine/results/format.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import type { FindingPhrase } from './finding-en.ts';

export type FindingVoice = Voice<FindingPhrase>;

type Kind<Name> = Extract<Statement, { kind: Name }>;

const MOST_SHARES = 4;
/** A cause of this much of the unfinished work is given as the cause. */
const NEARLY_ALL = 0.95;
const MOST_POINTS = 6;

/** The text of each statement. `checks` are the expectations that the finding was built from. */
export function wordFinding(voice: FindingVoice, { statements }: Finding, checks: Check[]): string[] {
  return statements.map((statement, index) =>
    statement.kind === 'expectation'
      ? wordExpectation(voice, statement, checks[statement.check] as Check)
      : wordStatement(voice, statement, statements[index - 1]),
  );
}

function wordExpectation(
  voice: FindingVoice,
  { failed, checks, heldBy }: Kind<'expectation'>,
  worst: Check,
): string {
  return [
    voice.say(failed > 0 ? 'finding.failed' : 'finding.met', { check: wordCheck(voice, worst) }),
    failed === 0 && checks > 1 && voice.say('finding.worst-of', { checks }),
    failed > 1 && voice.say('finding.fails-in', { failed, checks }),
    failed > 0 && heldBy.length > 0 && voice.say('finding.held-by', { arms: names(voice, heldBy) }),
  ]
    .filter(Boolean)
    .join(' ');
}

function wordStatement(
  voice: FindingVoice,
  statement: Exclude<Statement, Kind<'expectation'>>,
  previous: Statement | undefined,
): string {
  switch (statement.kind) {
    case 'horizon':
      return wordWarning(voice, 'horizon', statement.values);
    case 'more-expectations':
      return voice.say('finding.more-expectations', { met: statement.met, failed: statement.failed });
    case 'holds':
      return holds(voice, statement);
    case 'causes':
      return voice.say('finding.causes', { causes: voice.list(causes(voice, statement), 'semicolon') });
    case 'small-differences':
      return voice.say('finding.small-differences', { under: voice.share(statement.under) });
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
      const follows = previous?.kind === 'difference';
      return voice.say(follows ? `finding.also.${statement.verdict}` : `finding.${statement.verdict}`, {
        ...contrast(voice, statement),
        metric: citedMetric(voice, statement),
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
    case 'warmup-uncounted':
      return voice.say(`finding.${statement.kind}`, { time: voice.span(statement.ms) });
    case 'warmup-errors': {
      const { ms, jobs, errors, class: name } = statement;
      return voice.say('finding.warmup-errors', {
        time: voice.span(ms),
        errors,
        jobs: voice.say(name ? 'finding.jobs-of-class' : 'finding.jobs', {
          jobs,
          name: voice.workClass(name ?? ''),
        }),
        arm: voice.armAt(statement),
      });
    }
    default:
      return voice.say(`finding.${statement.kind}`);
  }
}

function holds(voice: FindingVoice, { arms, points, swept }: Kind<'holds'>): string {
  const named = names(voice, arms);
  if (points.length === 0) return voice.say('finding.holds-nowhere', { arms: named });
  if (points.length === swept) return voice.say('finding.holds-everywhere', { arms: named });
  const places = points.slice(0, MOST_POINTS).map((point) => voice.point(point));
  if (points.length > MOST_POINTS)
    places.push(voice.say('finding.more-points', { n: points.length - MOST_POINTS }));
  return voice.say('finding.holds', { arms: named, points: places.join(voice.say('finding.or')) });
}

function causes(voice: FindingVoice, { groups }: Kind<'causes'>): string[] {
  return groups.map(({ arms, causes }) => {
    const text = voice.list(
      causes.map(({ cause, part }) => {
        const name = voice.say(`cause.${cause}`);
        return part >= NEARLY_ALL
          ? name
          : voice.say('finding.cause', { cause: name, part: voice.share(part) });
      }),
    );
    if (arms.length === 0) return text;
    return voice.say('finding.causes-with', { causes: text, arms: names(voice, arms) });
  });
}

export function citedMetric(voice: FindingVoice, { metric, class: name }: ArmDifference): string {
  const text = voice.metric(metric);
  return name === undefined
    ? text
    : voice.say('finding.of-class', { metric: text, name: voice.workClass(name) });
}

/** Arms that read the same share it. Of many, the middle ones are given as a range. */
function shares(voice: FindingVoice, { of, arms }: Shares): string {
  const groups = [...new Set(arms.map(({ share }) => formatShare(share)))].map((text) =>
    arms.filter(({ share }) => formatShare(share) === text),
  );
  const shareOf = (group: Shares['arms'], index = 0): string => voice.share(group.at(index)?.share ?? 0);
  if ((of === 'incomplete' || of === 'within-slo') && groups.length === 1 && arms.length > 1) {
    return voice.say('finding.share-in-all', { share: shareOf(arms) });
  }
  const texts = groups.map((group) =>
    voice.say('finding.share', {
      share: shareOf(group),
      arms: names(
        voice,
        group.map(({ arm }) => arm),
      ),
    }),
  );
  if (groups.length > MOST_SHARES) {
    const middle = groups.slice(MOST_SHARES - 2, -1).flat();
    const range = { low: shareOf(middle, -1), high: shareOf(middle), n: middle.length };
    texts.splice(MOST_SHARES - 2, groups.length - MOST_SHARES + 1, voice.say('finding.share-between', range));
  }
  return voice.list(texts);
}

function names(voice: FindingVoice, arms: string[]): string {
  const [first = '', second = ''] = arms.slice(0, 2).map((arm) => voice.arm(arm));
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
    const value = voice.value(gap.value, unit);
    const survivors = gap.isUnlike ? voice.say('finding.survivors') : '';
    return voice.say('finding.gap', {
      value: difference.statistic === 'mean' ? voice.say('finding.mean', { value }) : value,
      baseline: voice.value(gap.baseline, unit),
      times: times ? voice.say('finding.times', { times }) : survivors,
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
