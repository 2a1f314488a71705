// What `measure` says before it sends anything, and afterwards.

import { join } from 'node:path';
import { median, sum } from 'simple-statistics';
import { formatNumber, formatShare, formatValue } from '../../engine/results/format.ts';
import type { WarningKind } from '../../engine/results/manifest-warnings.ts';
import type { Metrics } from '../../engine/results/metrics.ts';
import { counted } from '../../engine/results/phrase.ts';
import { causeOf } from '../../lib/client/outcome.ts';
import { type CommandAnswer, styled, type Text } from '../../report/answer/answer.ts';
import { wordPremises } from '../../report/answer/rests-on.ts';
import { IN_ENGLISH, metricHead, metricValue } from '../../report/wording/names.ts';
import { PlainVoice } from '../../report/wording/page-voice.ts';
import type { Prediction } from './agreement.ts';
import type { Allowance, Spending } from './allowance.ts';
import { isLoopback, type LiveEndpoint } from './endpoint.ts';
import type { LiveResults } from './measure.ts';
import { RAMPED_PATH } from './plan.ts';
import { REQUESTS_FILE, type SentRequest } from './request-log.ts';
import { reportedUsage, TRIALS } from './sender.ts';

/** Requests that are further than this share from their sizes measure another workload. */
const SIZE_TOLERANCE = 0.1;
/** A smaller prompt may be mostly the endpoint's template, and its size hardly affects its times. */
const LEAST_PROMPT_TOKENS = 100;

function amounts({ requests, tokens }: Spending): string {
  return `${counted(requests, 'request')} and ${counted(tokens, 'token')}`;
}

/** `expected` has the figures of a simulated run for each run that is to be sent. */
export function announcement(
  endpoint: LiveEndpoint,
  caps: Spending,
  expected: Metrics[],
  pauseMs: number,
): string {
  const total = (key: keyof Metrics): number => sum(expected.map((run) => run[key] ?? 0));
  const need = { requests: total('requests') + TRIALS, tokens: total('billed_tokens') };
  const { host, protocol } = new URL(endpoint.baseURL);
  const lengthMs = total('wall_ms') + pauseMs * (expected.length - 1);
  return [
    `This sends at most ${amounts(caps)} to ${host}.`,
    `If the scenario is right, it needs about ${amounts(need)}, over ${formatValue(lengthMs, 'ms')}.`,
    (need.requests > caps.requests || need.tokens > caps.tokens) &&
      'So a cap will stop it early. Shorten the workload, or raise --max-requests or --max-tokens.',
    protocol === 'http:' &&
      !isLoopback(endpoint) &&
      'The connection is not encrypted, and neither is the key.',
  ]
    .filter(Boolean)
    .join('\n');
}

export function measureAnswer(
  dir: string,
  { record, evaluation, requests, stopped }: LiveResults,
  predictions: Prediction[],
  allowance: Allowance,
): CommandAnswer {
  const voice = new PlainVoice(record);
  const name = ({ arm, point }: Pick<Prediction, 'arm' | 'point'>): string =>
    RAMPED_PATH in point && arm === 'ramp'
      ? counted(Number(point[RAMPED_PATH]), 'user')
      : voice.armAt({ arm, point });
  const misses = predictions.filter(({ agrees }) => agrees === false);
  const judged = predictions.filter(({ agrees }) => agrees !== undefined).length;
  const failing = predictions.filter(({ metric, measured }) => metric === 'error_rate' && measured);
  const [worst] = failing.sort((a, b) => (b.measured ?? 0) - (a.measured ?? 0));
  const broken = evaluation.expectations.filter(({ clock, passed }) => clock === 'real' && !passed);
  const failsInWarmup = evaluation.runs.some(({ clock, warmup_errors }) => clock === 'real' && warmup_errors);
  const cap = allowance.reached && `--max-${allowance.reached}`;
  const sentences = [
    stopped && `Stopped early${cap ? `, at ${cap}` : ''}.`,
    predictions.length > 0 &&
      (misses.length > 0
        ? `The prediction misses ${misses.length} of ${judged} figures.`
        : `All ${judged} figures that were judged are as predicted.`),
    worst && `${name(worst)} left ${formatShare(worst.measured ?? 0)} of its jobs not completed.`,
    failsInWarmup && 'Jobs failed in the warm-up, which these figures leave out.',
    broken.length > 0 && `${counted(broken.length, 'expectation')} failed at the endpoint.`,
  ].filter(Boolean);
  const isDoubtful = misses.length > 0 || worst || failsInWarmup;
  const tone = stopped || broken.length > 0 ? 'failing' : isDoubtful ? 'caution' : 'fine';
  const log = join(dir, REQUESTS_FILE);
  const ofKind = (wanted: WarningKind): string[] =>
    record.warnings.filter(({ kind }) => kind === wanted).map(({ text }) => text);

  return {
    blocks: [
      [
        {
          head: ['', 'figure', 'predicted', 'measured', ''],
          keys: 2,
          rows: predictions.map((each, index) => {
            const isFirst = index === 0 || name(predictions[index - 1] as Prediction) !== name(each);
            return [isFirst ? name(each) : '', ...figureCells(each)];
          }),
        },
        predictions.length > 0 && {
          note: `Predicted is the median of ${counted(record.scenario.runs, 'simulated run')} (for errors, the mean), with the range of 95% of them.`,
        },
      ],
      [
        { items: broken.map(({ text }) => styled('failing', text)) },
        stopped && cutShort(name({ arm: stopped.cell.armName, point: stopped.cell.point }), stopped.requests),
        `Sent ${counted(allowance.spent.requests, 'request')}, the trials included, for at most ${counted(allowance.spent.tokens, 'token')}.`,
        requests.length > 0 &&
          (misses.length > 0 || stopped) &&
          `To fit the mock to them: tidegauge fit ${log}`,
      ],
    ],
    verdict: styled(tone, sentences.join(' ')),
    restsOn: wordPremises(IN_ENGLISH, [
      ...(record.restsOn ?? []),
      ...ofKind('trace').map((text) => ({ text })),
    ]),
    warnings: [...ofKind('horizon'), ...ofKind('lag'), ...wrongSizes(requests)],
    fitsScreen: true,
  };
}

function figureCells({ metric, predicted, low, high, measured, agrees }: Prediction): Text[] {
  const value = (figure: number | undefined): string =>
    figure === undefined ? 'none' : metricValue(IN_ENGLISH, metric, figure);
  const range = value(low) !== value(high) && { text: `[${value(low)}, ${value(high)}]`, isAside: true };
  return [
    metricHead(IN_ENGLISH, metric),
    [value(predicted), range],
    value(measured),
    agrees === undefined ? styled('quiet', 'lag') : !agrees && styled('failing', 'MISS'),
  ];
}

function cutShort(run: string, requests: SentRequest[]): string {
  if (requests.length === 0) return `Nothing was measured from ${run} on.`;
  const times = requests.filter(({ outcome }) => !causeOf(outcome)).map(({ latencyMs }) => latencyMs);
  const usual = times.length > 0 ? `, in a median of ${formatValue(median(times), 'ms')}` : '';
  return `The run of ${run} was cut short, so it is in ${REQUESTS_FILE} alone: ${formatNumber(times.length)} of its ${counted(requests.length, 'request')} succeeded${usual}.`;
}

/** A model may stop early, and prompts have only a guessed size if a trial failed. */
function wrongSizes(requests: SentRequest[]): string[] {
  const counts = requests.flatMap((request) => {
    const usage = reportedUsage(request.outcome);
    return usage ? { asked: request, given: usage } : [];
  });
  const ratio = (side: 'inputTokens' | 'outputTokens'): number =>
    sum(counts.map(({ given }) => given[side])) / sum(counts.map(({ asked }) => asked[side]));
  const [input, output] = [ratio('inputTokens'), ratio('outputTokens')];
  const isTiny = counts.every(({ asked }) => asked.inputTokens < LEAST_PROMPT_TOKENS);
  return [
    !isTiny &&
      Math.abs(input - 1) > SIZE_TOLERANCE &&
      `The endpoint counted ${formatNumber(input)} times the input tokens that the workload asks for, so its times are for other sizes.`,
    output < 1 - SIZE_TOLERANCE &&
      `The model wrote only ${formatShare(output)} of the tokens that the workload asks for, so its times are too short.`,
  ].filter((line) => line !== false);
}
