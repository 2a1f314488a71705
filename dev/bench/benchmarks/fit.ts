import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { normal, Streams } from '../../../lib/time/random.ts';
import { happen, type Incident, toCsv } from '../../../tools/fit/testing/incidents.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { finish, TIDEGAUGE } from '../tools/processes.ts';
import { repeat } from '../tools/rounds.ts';

const ROWS = 500_000;
const INCIDENTS: Incident = {
  seed: 1,
  seconds: 43_000,
  rate: (second) => (second % 10_000 > 9600 ? 25 : 10),
  limits: [{ counts: 'tokens', window: 'bucket', size: 1_000_000 }],
  failing: (second) => (second > 25_000 && second < 25_200 ? 1 : 0.01),
  slow: (second) => [second % 3000 < 60 ? 4 : 1, 1],
};

export default async function fit({ scratch, rounds = 3 }: Setup): Promise<Result> {
  const random = Streams.fromSeed(1).random();
  const about = (median: number): number => Math.ceil(median * Math.exp(normal(random, 0, 0.5)));
  const date = (ms: number): string => new Date(Date.UTC(2026, 0, 5) + ms).toISOString();
  const csv = [
    'id,created_at,model,tokens_prompt,tokens_completion,cancelled,finish_reason_normalized,generation_time_ms,time_to_first_token_ms',
  ];
  const json: string[] = [];
  for (let row = 0; row < ROWS; row++) {
    const [at, input, output, first] = [row * 170, about(900), about(300), about(600)];
    const [generation, hasFailed] = [output * about(25), random() < 0.01];
    const finishReason = hasFailed ? 'error' : 'stop';
    csv.push(
      `gen-${row},${date(at)},a-model,${input},${output},false,${finishReason},${generation},${first}`,
    );
    json.push(
      JSON.stringify({
        startTime: date(at),
        completionStartTime: date(at + first),
        endTime: date(at + first + generation),
        model: 'a-model',
        status: hasFailed ? 'failure' : 'success',
        prompt_tokens: input,
        completion_tokens: output,
      }),
    );
  }
  const logs = [
    { name: 'log.csv', lines: csv, label: "CSV with OpenRouter's columns" },
    { name: 'log.jsonl', lines: json, label: "JSON Lines with LiteLLM's three dates a row" },
    {
      name: 'incident.csv',
      lines: [toCsv(happen(INCIDENTS).slice(0, ROWS))],
      label: 'CSV with retries, 429 storms, an outage and slow spells',
    },
  ];
  const readings: Reading[] = [];
  for (const { name, lines, label } of logs) {
    await writeFile(join(scratch, name), lines.join('\n'));
    const args = [TIDEGAUGE, 'fit', join(scratch, name), '--out', join(scratch, 'fitted.yaml'), '--force'];
    const values = await repeat(rounds, async () => (await finish(args)).ms);
    readings.push({ label, unit: 'ms', values, target: { max: 20_000 } });
  }
  return { work: 'the command `fit` on 500,000 requests, with its check and its plot', readings };
}
