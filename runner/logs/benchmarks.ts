// Benchmark tools save one JSON document a run. Each function here gives the rows of its tool's document.

import { InputError } from '../../lib/input/errors.ts';

type Fields = Record<string, unknown>;

const fields = (value: unknown): Fields => Object(value);
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The document has a list for each field, with an entry for each request. */
export function vllmRows(result: Fields, file: string): object[] {
  const lists = ['ttfts', 'itls', 'input_lens', 'output_lens', 'errors', 'start_times'].filter(
    (key) => key in result,
  );
  const count = list(result.ttfts).length;
  if (count === 0) {
    throw new InputError(
      `${file}: this result of vllm bench serve has no single requests. Run it again with --save-detailed.`,
    );
  }
  const uneven = lists.find((key) => list(result[key]).length !== count);
  if (uneven) throw new InputError(`${file}: the lists "ttfts" and "${uneven}" differ in length.`);
  // At a finite rate, the concurrency is only a cap.
  const users = typeof result.request_rate === 'number' ? undefined : result.max_concurrency;
  return list(result.ttfts).map((first, request) => {
    const { itls, ...row } = Object.fromEntries(lists.map((key) => [key, list(result[key])[request]]));
    return {
      ...row,
      // A refusal with no reason phrase leaves its error empty.
      errors: row.errors || (first === 0 ? 'failed' : ''),
      'ttfts + itls': itls ? list(itls).reduce((sum: number, gap) => sum + Number(gap), Number(first)) : null,
      max_concurrency: users,
    };
  });
}

const GUIDELLM_ENDINGS = Object.entries({ successful: 'success', errored: 'error', incomplete: 'cancelled' });

export function guidellmRows(report: Fields): object[] {
  const benchmarks = list(report.benchmarks).map(fields);
  // The starts of a sample would replay as a lighter load than there was.
  const isSample = benchmarks.some(({ requests, metrics, request_totals = fields(metrics).request_totals }) =>
    GUIDELLM_ENDINGS.some(
      ([key]) => list(fields(requests)[key]).length < Number(fields(request_totals)[key]),
    ),
  );
  return benchmarks.flatMap(({ requests, args, config = args }) => {
    const strategy = fields(fields(config).strategy);
    const streams = strategy.type_ === 'synchronous' ? 1 : strategy.streams;
    return GUIDELLM_ENDINGS.flatMap(([key, ending]) =>
      list(fields(requests)[key]).flatMap((request) => {
        const { start_time, request_start_time = start_time, ...rest } = fields(request);
        // It was still queued when the benchmark ended.
        if (!request_start_time && key === 'incomplete') return [];
        return { ...rest, ...(!isSample && { request_start_time }), requests: ending, streams };
      }),
    );
  });
}

export function genaiBenchRows(result: Fields): object[] {
  const { iteration_type, num_concurrency } = fields(result.aggregated_metrics);
  const inSeconds = (time: unknown): unknown =>
    typeof time === 'number' && result._time_unit === 'ms' ? time / 1000 : time;
  return list(result.individual_request_metrics)
    .map(fields)
    .map((row) => ({
      ...row,
      ttft: inSeconds(row.ttft),
      e2e_latency: inSeconds(row.e2e_latency),
      iteration_type,
      num_concurrency,
    }));
}
