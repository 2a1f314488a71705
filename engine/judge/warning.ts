import { MIN_RUNS } from '../../lib/stats/difference.ts';
import type { Excess, Warning, WarningKind, WarningValues } from '../results/manifest-warnings.ts';
import { METRICS } from '../results/metrics.ts';
import type { Point, Sweep } from '../results/point.ts';
import { JUDGE_PHRASES } from './phrases.ts';
import { Voice } from './voice.ts';

export function makeWarning<Kind extends WarningKind>(
  kind: Kind,
  values: WarningValues<Kind>,
  sweep: Sweep,
): Warning {
  return { kind, text: wordWarning(new Voice(JUDGE_PHRASES, sweep), kind, values), values } as Warning;
}

export function wordWarning<Kind extends WarningKind>(
  voice: Voice,
  kind: Kind,
  values: WarningValues<Kind>,
): string {
  return WORDINGS[kind](voice, values);
}

const WORDINGS: { [Kind in WarningKind]: (voice: Voice, values: WarningValues<Kind>) => string } = {
  horizon: (voice, { cut, runs, open, horizonMs, more, abandoned, ...place }) =>
    voice.say('warning.horizon', {
      horizon: voice.span(horizonMs),
      cut,
      runs,
      arm: voice.armAt(place),
      open: voice.share(open),
    }) +
    (abandoned ? ` ${voice.say('warning.horizon-abandoned')}` : '') +
    andMore(voice, more, 'warning.horizon-more'),
  overload: (voice, { excesses, waitsGrow, more, ...place }) =>
    voice.say(waitsGrow ? 'warning.endless-queue' : 'warning.overload', {
      where: where(voice, place),
      excesses: voice.list(excesses.map((excess) => wordExcess(voice, excess))),
    }) + andMore(voice, more),
  'initial-fill': (voice, { excess, of, lastsMs, more, ...place }) =>
    voice.say('warning.initial-fill', {
      limit: voice.say(`warning.of-${of}`),
      where: where(voice, place),
      excess: wordExcess(voice, excess),
      lasts: voice.span(lastsMs),
    }) + andMore(voice, more),
  'shared-module': (voice, { arm, clients }) =>
    voice.say('warning.shared-module', { arm: voice.arm(arm), clients }),
  'own-errors': (voice, { calls, message, ...place }) =>
    voice.say('warning.own-errors', { arm: voice.armAt(place), calls, message: voice.verbatim(message) }),
  'ignored-parameters': (voice, { arm, parameters }) =>
    voice.say('warning.ignored-parameters', {
      arm: voice.arm(arm),
      parameters: voice.list(parameters.map((name) => voice.verbatim(name))),
    }),
  unpriced: (voice, { providers }) =>
    voice.say('warning.unpriced', { providers: voice.list(providers.map((name) => voice.verbatim(name))) }),
  'closed-loop': (voice) => voice.say('warning.closed-loop'),
  trace: wordTrace,
  'few-runs': (voice, { runs }) =>
    voice.say('warning.few-runs', { runs, needed: MIN_RUNS, flag: voice.verbatim('--runs 30') }),
  'few-jobs': (voice, { jobs, needed, ...place }) =>
    voice.say('warning.few-jobs', {
      arm: voice.armAt(place),
      jobs,
      needs: voice.list(
        needed.map(({ metric, jobs }) => voice.say('warning.needs', { metric: voice.metric(metric), jobs })),
      ),
    }),
  'no-jobs': (voice) => voice.say('warning.no-jobs'),
  'two-groups': (voice, { metric, lower, upper, ...place }) => {
    const group = ({ n, mean }: typeof lower): string =>
      voice.say('warning.group', { n, mean: voice.value(mean, METRICS[metric].unit) });
    return voice.say('warning.two-groups', {
      arm: voice.armAt(place),
      metric: voice.metric(metric),
      lower: group(lower),
      upper: group(upper),
    });
  },
  lag: (voice, { runs, worstMs, ...place }) =>
    voice.say('warning.lag', {
      worst: voice.value(worstMs, 'ms'),
      runs: voice.list(runs.map((run) => voice.value(run, 'count'))),
      arm: voice.armAt(place),
    }),
  'left-out': (voice, values) => {
    if ('reason' in values)
      return voice.say('warning.virtual-only', { reason: voice.virtualOnly(values.reason) });
    const arms = values.tooLong.map(({ wallMs, ...place }) =>
      voice.say('warning.takes', { arm: voice.armAt(place), time: voice.value(wallMs, 'ms') }),
    );
    return voice.say('warning.too-long', {
      under: voice.value(values.underMs, 'ms'),
      arms: voice.list(arms, 'semicolon'),
    });
  },
};

function wordTrace(voice: Voice, values: WarningValues<'trace'>): string {
  const { file, requests, spanMs, assumedUnit, skipped, retries, refusals, stampMs, filled, lacks } = values;
  const given = (['inputTokens', 'outputTokens'] as const).flatMap((side) => {
    const n = filled?.[side];
    return n === undefined ? [] : voice.say(`warning.${side}`, { n });
  });
  const keys = lacks.map((key) => voice.verbatim(key));
  return [
    voice.say(values.isStated ? 'warning.trace-replayed' : 'warning.trace', {
      requests,
      span: voice.span(spanMs),
      file: voice.verbatim(file),
    }),
    assumedUnit && voice.say('warning.trace-unit', { unit: voice.verbatim(assumedUnit) }),
    skipped && voice.say('warning.trace-skipped', { skipped }),
    retries && voice.say('warning.trace-retries', { retries }),
    refusals && voice.say('warning.trace-refusals', { refusals }),
    stampMs && voice.say('warning.trace-stamps', { period: voice.span(stampMs) }),
    filled && voice.say('warning.trace-filled', { rows: filled.rows, tokens: voice.list(given) }),
    keys.length > 0 && voice.say('warning.trace-lacks', { keys: voice.list(keys) }),
  ]
    .filter(Boolean)
    .join(' ');
}

function where(voice: Voice, { arms, point }: { arms?: string[]; point: Point }): string {
  const named = arms ? voice.say('place.arms', { arms: voice.list(arms.map((arm) => voice.arm(arm))) }) : '';
  return named + voice.at({ point });
}

function wordExcess(voice: Voice, { limit, offered, allowed }: Excess): string {
  return voice.say(`warning.${limit}`, { offered, allowed });
}

function andMore(
  voice: Voice,
  more: number | undefined,
  phrase: 'warning.more' | 'warning.horizon-more' = 'warning.more',
): string {
  return more ? ` ${voice.say(phrase, { more })}` : '';
}
