// The English of a finding. Its Arabic is in finding-ar.ts.

export const FINDING_ENGLISH = {
  'finding.unmet': 'Expectations failed: {failed} of {checks}.',
  'finding.no-jobs': 'No job arrived, so nothing was measured.',
  'finding.incomplete': 'Jobs not completed{at}: {shares}.',
  'finding.lost': 'Lost without a trace{at}: {shares}.',
  'finding.false-completions': 'Cut answers taken for whole{at}: {shares}.',
  'finding.degraded': 'Degraded, which is a reduced but valid result{at}: {shares}.',
  'finding.late': 'Completed too late for the SLO{at}: {shares}.',
  'finding.share': '{share} with {arms}',
  'finding.share-in-all': '{share} in every arm',
  'finding.share-between': '{low} to {high} with {n other arm}',
  'finding.two-arms': '{first} or {second}',
  'finding.many-arms': '{first} and {n} others',
  'finding.extent': 'Work is left undone at {points} of {swept} sweep points.',
  'finding.starved':
    'Class {name} fares much worse with {arm}: {share} of its jobs are not completed, against {whole} of all.',
  'finding.uneven': '{bad} of {runs} runs of {arm} collapse, and the worst leaves {worst} not completed.',
  'finding.completes.better': '{arm} leaves less work undone than {baseline}{where}.',
  'finding.completes.worse': '{arm} leaves more work undone than {baseline}{where}.',
  'finding.better': '{arm} is better than {baseline} on {metric}{where}: {gaps}.',
  'finding.worse': '{arm} is worse than {baseline} on {metric}{where}: {gaps}.',
  'finding.also.better': 'It is better on {metric}{where}: {gaps}.',
  'finding.also.worse': 'It is worse on {metric}{where}: {gaps}.',
  'finding.some-points': ' at {points} of {swept} sweep points',
  'finding.all-points': ' at every sweep point',
  'finding.gap': 'a {statistic} of {value} against {baseline}{times}{at}',
  'finding.times': ' ({times})',
  'finding.sooner': '{ratio} sooner',
  'finding.as-long': '{ratio} as long',
  'finding.no-difference':
    'No difference between the arms was detected in {runs} runs, which does not make them equal.',
  'finding.too-few-runs': 'There are too few runs to compare the arms.',
  'finding.medians': 'The medians of {arm}: {figures}.',
  'finding.figure': '{metric} {value}',
  'finding.figure-range': '{metric} from {low} to {high} across the sweep',
  'finding.survivors': 'Latencies count only the jobs that completed.',
  'finding.all-measured-completed': 'Every job that arrived after the warm-up completed.',
  'finding.all-completed': 'Every job completed.',
  'finding.warmup': 'Jobs that arrived in the first {time} are left out, even those that failed.',
};

export type FindingPhrase = keyof typeof FINDING_ENGLISH;
