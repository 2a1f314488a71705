// The English of warnings and expectations. Their Arabic is in report/wording/warning-ar.ts.

export const JUDGE_PHRASES = {
  comma: ', ',
  semicolon: '; ',
  points: '{value} points',
  'place.point': ' at {point}',
  'place.real': ' on the real clock',
  'place.arms': ' for {arms}',

  'bounds.max': 'at most {max}',
  'bounds.min': 'at least {min}',
  'bounds.exactly': 'exactly {min}',
  'bounds.both': '{min} to {max}',
  'check.not-run': '{metric} is expected{at}, which was not run',
  'check.subject': '{metric} of {arm}',
  'check.subject-in-class': '{metric} of {arm}, class {name}',
  'check.no-value': '{subject} has no value in {lacking} of {runs} runs, so it has no {statistic}',
  'check.unmeasured':
    '{subject} was never measured: no job arrived outside the warm-up and before the horizon',
  'check.class-unmeasured':
    '{subject} leaves out class {name}, whose jobs fail in the warm-up and are never measured',
  'check.spoiled': '{subject} cannot be judged, since lag spoiled the times of every run',
  'check.met': '{subject} has a {statistic} of {value}, as expected ({bounds})',
  'check.over': '{subject} has a {statistic} of {value}, {by} over the maximum of {bound}',
  'check.under': '{subject} has a {statistic} of {value}, {by} under the minimum of {bound}',
  'check.broken': '{check}, but {breaking} of {runs} runs break the bound',
  'check.unfinished': '{check}; {share} of the jobs are not completed',
  'statistic.median': 'median',
  'statistic.mean': 'mean',
  'statistic.worst': 'worst run',

  'warning.horizon':
    'The horizon, at {horizon}, cut {cut} of {runs run} of {arm}, with {open} of the jobs still open. Latencies leave those out, and no later job arrived.',
  'warning.horizon-abandoned':
    'The provider works for clients who have left, and its bill omits what it still had queued.',
  'warning.horizon-more': 'Other arms or sweep points that it cut: {more}.',
  'warning.overload':
    "The offered load exceeds the provider's limits on average{where}: {excesses}. No retry policy can mend that: work must wait, be shed, or get higher limits.",
  'warning.endless-queue':
    'The offered load exceeds what the provider can serve on average{where}: {excesses}. It refuses none of the excess, so waits grow for as long as the load lasts, and a longer run would fare worse. Lower the load, or bound the wait with queue.max or queue.timeout.',
  'warning.initial-fill':
    'The run lives on the initial fill of {limit}{where}: it offers {excess}, and the fill hides that for about {lasts}. A longer run would fare worse. Lengthen the workload, and set a warmup longer than that.',
  'warning.of-provider': "the provider's limit",
  'warning.of-limiter': "the client's limiter",
  'warning.rpm': '{offered} requests a minute against {allowed}',
  'warning.tpm': '{offered} tokens a minute against {allowed}',
  'warning.inputTpm': '{offered} input tokens a minute against {allowed}',
  'warning.outputTpm': '{offered} output tokens a minute against {allowed}',
  'warning.throughput': '{offered} calls a minute against about {allowed} that it can finish',
  'warning.concurrency': '{offered} generations at once against {allowed}',
  'warning.more': 'The same holds in {more more place} of the sweep.',
  'warning.shared-module':
    'Arm {arm} runs {clients} clients from one copy of its module, so a gate or limiter at its top level serves them all. Set isolate: true to give each its own, as separate processes have, or isolate: false to share.',
  'warning.own-errors':
    'The client of {arm} failed {calls call} for a reason of its own, not a limit or fault of the provider. Unless it means to, as a breaker does, mend that before reading its figures. Its first error: {message}',
  'warning.ignored-parameters':
    'The mock ignored {parameters} in the requests of {arm}. With a real provider, that could change the answer, its time or its bill. State any such effect in the workload or the provider.',
  'warning.unpriced':
    'The cost is unknown for arms that can call a provider with no price: {providers}. Give each a price, even if it is 0.',
  'warning.closed-loop':
    'Users wait for each answer, so a slower arm is offered less work. Compare shares and latencies, and not counts.',
  'warning.trace': 'Read {requests request} over {span} from {file}.',
  'warning.trace-replayed': 'The jobs are those of {file}.',
  'warning.trace-unit': 'Its times were read in {unit}, as its format has them; timeUnit changes that.',
  'warning.trace-skipped': 'Rows that are no call to a chat model were left out: {skipped}.',
  'warning.trace-retries': 'Rows that are retries were folded into their jobs: {retries}.',
  'warning.trace-refusals':
    'Its 429s ({refusals}) each count as a job; if they were retried, set refused: retried.',
  'warning.trace-stamps': 'Requests that share a stamp were spread evenly over its {period}.',
  'warning.trace-lacks': "The workload's own values stand in for what it lacks: {keys}.",
  'warning.trace-filled': 'For want of token counts, {rows row} got the median: {tokens}.',
  'warning.inputTokens': '{n input token}',
  'warning.outputTokens': '{n output token}',
  'warning.few-runs':
    'Too few runs to detect any difference: {runs} of the {needed} that it takes. Use {flag}.',
  'warning.few-jobs':
    'A percentile rests on too few jobs: {arm} completes {jobs} a run, and {needs}. Lengthen the workload, or read a lower percentile.',
  'warning.needs': '{metric} needs {jobs}',
  'warning.no-jobs': 'No job arrived in any run. Raise the rate, or lengthen the workload or the horizon.',
  'warning.two-groups':
    'The runs of {arm} fall into two groups on {metric}, {lower} and {upper}, so no average describes them. Read the share of runs in each group from runs.csv, and add runs to sharpen it.',
  'warning.group': '{n} near {mean}',
  'warning.lag':
    'Event-loop lag of up to {worst} spoiled real run {runs} of {arm}, whose times may be too long. Repeat this experiment alone, on an idle machine.',
  'warning.virtual-only': 'Left out of the real runs: {reason}.',
  'warning.too-long': 'Left out of the real runs, being over {under}: {arms}.',
  'warning.takes': '{arm} takes {time}',
};

export type JudgePhrase = keyof typeof JUDGE_PHRASES;
