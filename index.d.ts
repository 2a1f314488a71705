/** A number with its unit, such as `250ms`, `1.5s`, `2m` or `1h`. */
export type Duration = string;
export type RateWindow = 'bucket' | 'fixed' | 'sliding';
export type TokenCharge = 'used' | 'reserved' | 'larger';

// The client: docs/client.md

export interface RetryOptions {
  attempts?: number | 'unlimited';
  on?: 'triage' | 'all';
  backoff?: 'none' | 'constant' | 'exponential' | 'full-jitter' | 'equal-jitter' | 'decorrelated';
  base?: Duration;
  cap?: Duration;
  retryAfter?: 'ignore' | 'floor' | 'add';
  uncertain?: 'retry' | 'stop';
  partial?: 'restart' | 'keep';
  budget?: { ratio?: number; burst?: number };
  maxFailureRate?: number;
}

/** The keys that an arm of a scenario and `createClient` share. An omitted policy is off. */
export interface Policies {
  stream?: boolean;
  maxTokens?: number;
  dialect?: 'openai' | 'anthropic';
  acceptDone?: boolean;
  deadline?: Duration;
  idempotencyKey?: boolean;
  retry?: RetryOptions | RetryOptions[];
  gate?: number | { start?: number; min?: number; max?: number; decrease?: number };
  breaker?: { failureRate?: number; window?: number; cooldown?: Duration };
  limiter?: {
    rpm?: number;
    tpm?: number;
    window?: RateWindow;
    charge?: TokenCharge;
    whenFull?: 'wait' | 'refuse';
  };
  timeout?: { total?: Duration; firstEvent?: Duration; idle?: Duration; keepAlives?: boolean };
}

export interface ClientOptions extends Policies {
  /** Such as `http://127.0.0.1:8787/v1`. */
  baseURL: string;
  apiKey: string;
  model?: string;
  fetch?: typeof fetch;
}

export interface Chat {
  messages: readonly { role: 'system' | 'user' | 'assistant'; content: string }[];
  signal?: AbortSignal;
  /** Called with all of the current attempt's text so far. After a restart it begins again. */
  onText?(text: string): void;
}

export type Cause =
  | { type: 'status'; status: number; message: string; retryAfterMs?: number }
  | { type: 'no-credit'; status: number; message: string }
  | { type: 'timeout'; timer: 'total' | 'first-event' | 'idle' | 'deadline' | 'runtime' }
  | { type: 'network'; message: string; sent: boolean }
  | { type: 'malformed'; message: string }
  | { type: 'breaker' | 'limiter'; retryAfterMs?: number }
  | { type: 'cancelled' | 'unfinished' | 'filtered' };

/** `truncated` was cut by `max_tokens`. A `partial` text may be shown, never saved as complete. */
export type Outcome =
  | { kind: 'complete' | 'truncated'; text: string; usage?: { inputTokens: number; outputTokens: number } }
  | { kind: 'partial'; text: string; cause: Cause }
  | { kind: 'failed'; cause: Cause };

/** The calls of one client share its gate, limiter, breaker and retry budget. */
export function createClient(options: ClientOptions): (chat: Chat) => Promise<Outcome>;

// The mock: docs/provider.md

export type Fault = { rate?: number; from?: Duration; until?: Duration; first?: number } & (
  | { status: number; quota?: boolean; retryAfter?: Duration }
  | { connection: 'hang' | 'reset' }
  | { stream: 'close' | 'reset' | 'stall' | 'error' | 'done' | 'garble'; after?: number }
  | { pause: Duration; after?: number; keepAlive?: Duration }
);

export interface ProviderSettings {
  concurrency?: number | 'unlimited';
  firstTokenDelay?: Duration;
  tokenDelay?: Duration;
  slowdown?: Duration;
  /** A duration, `exact` or `none`. */
  retryAfter?: string;
  retryAfterFormat?: 'auto' | 'seconds' | 'ms' | 'date' | 'rfc850' | 'asctime' | 'junk';
  limits?: { rpm?: number; tpm?: number; window?: RateWindow; charge?: TokenCharge; countRejected?: boolean };
  price?: { input?: number; output?: number };
  faults?: Fault[];
  afterDisconnect?: 'continue' | 'stop';
  idempotencyKeys?: boolean;
  answer?: string;
  lineEnding?: 'lf' | 'crlf' | 'cr';
  splitBytes?: number;
  apiKey?: string;
}

export interface Mock {
  /** Such as `http://127.0.0.1:40123`. An OpenAI base URL adds `/v1`. */
  url: string;
  ledger(): { requests: number; rejected: number; billed: number; billed_tokens: number; inflight: number };
  /** Drops every connection and timer. */
  close(): Promise<void>;
}

/** Listens on a free loopback port, unless told otherwise. */
export function startMock(
  provider?: ProviderSettings,
  options?: { port?: number; host?: string; seed?: number },
): Promise<Mock>;

// Scenarios. Keys that have no type here are checked when the scenario runs.

export interface Scenario {
  provider?: ProviderSettings;
  workload: Record<string, unknown>;
  arms: Record<string, Policies & { provider?: ProviderSettings; [key: string]: unknown }>;
  [key: string]: unknown;
}

export interface RunOptions {
  runs?: number;
  seed?: number;
  clock?: 'virtual' | 'real' | 'both';
  /** Keeps the result folder here. */
  out?: string;
}

export interface RowKey {
  arm: string;
  clock: 'virtual' | 'real';
  /** The value of each swept path, with durations in milliseconds. */
  point: Record<string, number | string | boolean>;
}

export type Metric =
  | 'jobs'
  | 'completed'
  | 'degraded'
  | 'failed'
  | 'pending'
  | 'lost'
  | 'false_completions'
  | 'requests'
  | 'rejected'
  | 'billed'
  | 'billed_tokens'
  | 'wasted_tokens'
  | 'cost'
  | 'wall_ms'
  | 'first_visible_ms'
  | 'latency_p50_ms'
  | 'latency_p95_ms'
  | 'latency_p99_ms'
  | 'peak_retries_50ms'
  | 'max_retries'
  | 'early_retries'
  | 'chunks'
  | 'distinct_answers'
  | 'truncated'
  | 'partial'
  | 'timeouts'
  | 'network_errors'
  | 'cancelled'
  | 'repeated_steps'
  | 'repeated_side_effects'
  | 'out_of_order'
  | 'alerts'
  | 'unnoticed_ms';

/** An empty cell of a table, which means "does not apply", is a missing number. */
type Numbers<Name extends string> = { [Key in Name]?: number };
export type RunRow = RowKey & { run: number; seed: number } & Numbers<Metric>;
export type SummaryRow = RowKey & { metric: string; n: number } & Numbers<
    'mean' | 'sd' | 'median' | 'min' | 'max' | 'ci_low' | 'ci_high'
  >;
export type ComparisonRow = RowKey & {
  baseline: string;
  metric: string;
  n: number;
  difference: number;
  verdict: string;
} & Numbers<'ci_low' | 'ci_high' | 'ratio' | 'p_adjusted'>;

export interface ScenarioResult {
  name: string;
  /** Whether every expectation was met. */
  passed: boolean;
  expectations: { passed: boolean; text: string }[];
  warnings: { text: string }[];
  runs: RunRow[];
  /** The same for each class of work, if the workload has classes. */
  classes: (RunRow & { class: string })[];
  summary: SummaryRow[];
  comparison: ComparisonRow[];
  claims: ({ claim: string; verdict: string; reason: string } & Numbers<
    'published' | 'measured' | 'low' | 'high'
  >)[];
}

/** Takes a scenario, its file or the name of a built-in experiment. */
export function runScenario(scenario: Scenario | string, options?: RunOptions): Promise<ScenarioResult>;
