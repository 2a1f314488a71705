// Written by `npm run types` from runner/library/index.ts. Do not edit.

/** Why a call did not complete. */
export type Cause =
  | {
      type: 'status';
      status: number;
      message: string;
      retryAfterMs?: number;
    }
  | {
      type: 'no-credit';
      status: number;
      message: string;
    }
  | {
      type: 'timeout';
      timer: 'deadline' | 'first-event' | 'idle' | 'runtime' | 'total';
    }
  | {
      type: 'cancelled';
    }
  | {
      type: 'network';
      message: string;
      sent: boolean;
    }
  | {
      type: 'unfinished';
    }
  | {
      type: 'malformed';
      message: string;
    }
  | {
      type: 'filtered';
    }
  | {
      type: 'limiter';
      retryAfterMs?: number;
    }
  | {
      type: 'breaker';
      retryAfterMs?: number;
    };

export type Chat = {
  messages: readonly {
    role: 'assistant' | 'system' | 'user';
    content: string;
  }[];
  signal?: AbortSignal;
  /** Called with all of the current attempt's text so far. After a restart it begins again. */
  onText?: (text: string) => void;
};

export type ClientOptions = {
  dialect?: 'anthropic' | 'openai';
  acceptDone?: boolean;
  deadline?: string;
  idempotencyKey?: boolean;
  retry?: RetryOptions[] | RetryOptions;
  gate?:
    | number
    | {
        start?: number;
        min?: number;
        max?: number;
        decrease?: number;
      };
  breaker?: {
    failureRate?: number;
    window?: number;
    cooldown?: string;
  };
  limiter?: {
    rpm?: number;
    tpm?: number;
    window?: RateWindow;
    charge?: TokenCharge;
    whenFull?: 'refuse' | 'wait';
  };
  timeout?: {
    total?: string;
    firstEvent?: string;
    idle?: string;
    keepAlives?: boolean;
  };
  baseURL: string;
  apiKey: string;
  model?: string;
  fetch?: typeof fetch;
  stream?: boolean;
  maxTokens?: number;
};

export type ComparisonRow = {
  arm: string;
  clock: 'real' | 'virtual';
  point: {
    [key: string]: string | number | boolean;
  };
  baseline: string;
  metric: string;
  n: number;
  difference: number;
  verdict: string;
  ci_low?: number;
  ci_high?: number;
  ratio?: number;
  p_adjusted?: number;
};

/** A number with its unit, such as `250ms`, `1.5s`, `2m` or `1h`. */
export type Duration = string;

export type Fault =
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      connection: 'hang' | 'reset';
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      pause: string;
      after?: number;
      keepAlive?: string;
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      status: number;
      quota?: boolean;
      retryAfter?: string;
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      stream: 'close' | 'done' | 'error' | 'garble' | 'reset' | 'stall';
      after?: number;
    };

export type Metric =
  | 'alerts'
  | 'billed'
  | 'billed_tokens'
  | 'cancelled'
  | 'chunks'
  | 'completed'
  | 'cost'
  | 'degraded'
  | 'distinct_answers'
  | 'early_retries'
  | 'failed'
  | 'false_completions'
  | 'first_visible_ms'
  | 'jobs'
  | 'latency_p50_ms'
  | 'latency_p95_ms'
  | 'latency_p99_ms'
  | 'lost'
  | 'max_retries'
  | 'network_errors'
  | 'out_of_order'
  | 'partial'
  | 'peak_retries_50ms'
  | 'pending'
  | 'rejected'
  | 'repeated_side_effects'
  | 'repeated_steps'
  | 'requests'
  | 'timeouts'
  | 'truncated'
  | 'unnoticed_ms'
  | 'wall_ms'
  | 'wasted_tokens';

export type Mock = {
  /** Such as `http://127.0.0.1:8787`. */
  url: string;
  /** Stops listening and drops every connection. */
  close: () => Promise<void>;
  ledger: () => {
    billed: number;
    billed_tokens: number;
    inflight: number;
    rejected: number;
    requests: number;
  };
};

/** `truncated` was cut by `max_tokens`. A `partial` text may be shown, never saved as complete. */
export type Outcome =
  | {
      kind: 'complete' | 'truncated';
      text: string;
      usage?: {
        inputTokens: number;
        outputTokens: number;
      };
    }
  | {
      kind: 'partial';
      text: string;
      cause: Cause;
    }
  | {
      kind: 'failed';
      cause: Cause;
    };

/** The keys that an arm of a scenario and `createClient` share. An omitted policy is off. */
export type Policies = {
  dialect?: 'anthropic' | 'openai';
  acceptDone?: boolean;
  deadline?: string;
  idempotencyKey?: boolean;
  retry?: RetryOptions[] | RetryOptions;
  gate?:
    | number
    | {
        start?: number;
        min?: number;
        max?: number;
        decrease?: number;
      };
  breaker?: {
    failureRate?: number;
    window?: number;
    cooldown?: string;
  };
  limiter?: {
    rpm?: number;
    tpm?: number;
    window?: RateWindow;
    charge?: TokenCharge;
    whenFull?: 'refuse' | 'wait';
  };
  timeout?: {
    total?: string;
    firstEvent?: string;
    idle?: string;
    keepAlives?: boolean;
  };
  stream?: boolean;
  maxTokens?: number;
};

export type ProviderSettings = {
  concurrency?: number | 'unlimited';
  firstTokenDelay?: string;
  tokenDelay?: string;
  slowdown?: string;
  retryAfter?: string;
  retryAfterFormat?: 'asctime' | 'auto' | 'date' | 'junk' | 'ms' | 'rfc850' | 'seconds';
  limits?: {
    rpm?: number;
    tpm?: number;
    window?: RateWindow;
    charge?: TokenCharge;
    countRejected?: boolean;
  };
  price?: {
    input?: number;
    output?: number;
  };
  faults?: Fault[];
  afterDisconnect?: 'continue' | 'stop';
  idempotencyKeys?: boolean;
  answer?: string;
  lineEnding?: 'cr' | 'crlf' | 'lf';
  splitBytes?: number;
  apiKey?: string;
};

export type RateWindow = 'bucket' | 'fixed' | 'sliding';

export type RetryOptions = {
  budget?: {
    ratio?: number;
    burst?: number;
  };
  maxFailureRate?: number;
  attempts?: number | 'unlimited';
  on?: 'all' | 'triage';
  backoff?: 'constant' | 'decorrelated' | 'equal-jitter' | 'exponential' | 'full-jitter' | 'none';
  base?: string;
  cap?: string;
  retryAfter?: 'add' | 'floor' | 'ignore';
  uncertain?: 'retry' | 'stop';
  partial?: 'keep' | 'restart';
};

/** What every row starts with, after the experiment's name. */
export type RowKey = {
  arm: string;
  clock: 'real' | 'virtual';
  point: {
    [key: string]: string | number | boolean;
  };
};

export type RunOptions = {
  runs?: number;
  seed?: number;
  clock?: 'both' | 'real' | 'virtual';
  /** Keeps the result folder here. */
  out?: string;
};

/** An empty cell of a table, which means "does not apply", is a missing number. */
export type RunRow = {
  arm: string;
  clock: 'real' | 'virtual';
  point: {
    [key: string]: string | number | boolean;
  };
  run: number;
  seed: number;
  alerts?: number;
  billed?: number;
  billed_tokens?: number;
  cancelled?: number;
  chunks?: number;
  completed?: number;
  cost?: number;
  degraded?: number;
  distinct_answers?: number;
  early_retries?: number;
  failed?: number;
  false_completions?: number;
  first_visible_ms?: number;
  jobs?: number;
  latency_p50_ms?: number;
  latency_p95_ms?: number;
  latency_p99_ms?: number;
  lost?: number;
  max_retries?: number;
  network_errors?: number;
  out_of_order?: number;
  partial?: number;
  peak_retries_50ms?: number;
  pending?: number;
  rejected?: number;
  repeated_side_effects?: number;
  repeated_steps?: number;
  requests?: number;
  timeouts?: number;
  truncated?: number;
  unnoticed_ms?: number;
  wall_ms?: number;
  wasted_tokens?: number;
};

/** Keys that have no type here are checked when the scenario runs. */
export type Scenario = {
  provider?: ProviderSettings;
  workload: {
    [key: string]: unknown;
  };
  arms: {
    [key: string]: {
      dialect?: 'anthropic' | 'openai';
      acceptDone?: boolean;
      deadline?: string;
      idempotencyKey?: boolean;
      retry?: RetryOptions[] | RetryOptions;
      gate?:
        | number
        | {
            start?: number;
            min?: number;
            max?: number;
            decrease?: number;
          };
      breaker?: {
        failureRate?: number;
        window?: number;
        cooldown?: string;
      };
      limiter?: {
        rpm?: number;
        tpm?: number;
        window?: RateWindow;
        charge?: TokenCharge;
        whenFull?: 'refuse' | 'wait';
      };
      timeout?: {
        total?: string;
        firstEvent?: string;
        idle?: string;
        keepAlives?: boolean;
      };
      stream?: boolean;
      maxTokens?: number;
      provider?: ProviderSettings;
      [key: string]: unknown;
    };
  };
  [key: string]: unknown;
};

export type ScenarioResult = {
  expectations: {
    passed: boolean;
    text: string;
  }[];
  warnings: {
    text: string;
  }[];
  claims: {
    claim: string;
    published?: number;
    measured?: number;
    low?: number;
    high?: number;
    reason: string;
    verdict: string;
  }[];
  runs: RunRow[];
  classes: {
    arm: string;
    clock: 'real' | 'virtual';
    point: {
      [key: string]: string | number | boolean;
    };
    run: number;
    seed: number;
    class: string;
    alerts?: number;
    billed?: number;
    billed_tokens?: number;
    cancelled?: number;
    chunks?: number;
    completed?: number;
    cost?: number;
    degraded?: number;
    distinct_answers?: number;
    early_retries?: number;
    failed?: number;
    false_completions?: number;
    first_visible_ms?: number;
    jobs?: number;
    latency_p50_ms?: number;
    latency_p95_ms?: number;
    latency_p99_ms?: number;
    lost?: number;
    max_retries?: number;
    network_errors?: number;
    out_of_order?: number;
    partial?: number;
    peak_retries_50ms?: number;
    pending?: number;
    rejected?: number;
    repeated_side_effects?: number;
    repeated_steps?: number;
    requests?: number;
    timeouts?: number;
    truncated?: number;
    unnoticed_ms?: number;
    wall_ms?: number;
    wasted_tokens?: number;
  }[];
  summary: SummaryRow[];
  comparison: ComparisonRow[];
  name: string;
  /** Whether every expectation was met. */
  passed: boolean;
};

export type SummaryRow = {
  arm: string;
  clock: 'real' | 'virtual';
  point: {
    [key: string]: string | number | boolean;
  };
  metric: string;
  n: number;
  mean?: number;
  sd?: number;
  median?: number;
  min?: number;
  max?: number;
  ci_low?: number;
  ci_high?: number;
};

export type TokenCharge = 'larger' | 'reserved' | 'used';

/** The calls of one client share its gate, limiter, breaker and retry budget. */
export function createClient(options: ClientOptions): (chat: Chat) => Promise<Outcome>;

/** Takes a scenario, its file or the name of a built-in experiment. No file is kept unless `out` is given. */
export function runScenario(scenario: string | Scenario, options?: RunOptions): Promise<ScenarioResult>;

/** Listens on a free loopback port, unless told otherwise. */
export function startMock(
  provider?: ProviderSettings,
  options?: {
    port?: number;
    host?: string;
    seed?: number;
  },
): Promise<Mock>;
