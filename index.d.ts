// Written by `npm run types` from index.ts. Do not edit.

/** A value as TypeScript infers it in a variable with no annotation: a word is any string, and a list may be read-only. */
export type Inferred<T> = T extends string
  ? T | (string & {})
  : T extends number
    ? number
    : T extends (infer Item)[]
      ? readonly Inferred<Item>[]
      : T extends object
        ? { [Key in keyof T]: Inferred<T[Key]> }
        : T;

/** A `Scenario` that need not be annotated as one. Words such as a metric's name are then checked when it runs. */
export type InferredScenario = Inferred<Omit<Scenario, 'provider' | 'arms'>> & {
  provider?: ProviderSettings;
  arms: Record<string, Policies & Inferred<Omit<Arm, keyof Policies>> & Pick<Arm, 'provider'>>;
};

/** The calls of one client share its gate, limiter, breaker and retry budget. */
export function createClient(options: ClientOptions): (chat: Chat) => Promise<Outcome>;

/** Listens on a free loopback port, unless told otherwise. */
export function startMock(provider?: ProviderSettings, options?: MockOptions): Promise<Mock>;

/** Takes a scenario, its file or the name of a built-in experiment. No file is kept unless `out` is given. */
export function runScenario(
  scenario: InferredScenario | string,
  options?: RunOptions,
): Promise<ScenarioResult>;

/** Searches a scenario's `tune` block, as the command does. No file is kept unless `out` is given. */
export function tune(scenario: InferredScenario | string, options?: TuneOptions): Promise<TuneResult>;

/** Finds how much of each trouble the arms survive, as the command does. No file is kept unless `out` is given. */
export function stress(scenario: InferredScenario | string, options?: StressOptions): Promise<StressResult>;

/** Clients that are given one fleet have one `shared` limiter. */
export function createFleet(): object;

export type Arm = Policies & {
  dialect?: 'anthropic' | 'openai' | 'responses';
  acceptDone?: boolean;
  acceptEmpty?: boolean;
  maxTokensAs?: 'max_completion_tokens' | 'max_tokens';
  client?: string | { command: (string | number)[]; startup?: string; silence?: string };
  clientOptions?: { [key: string]: unknown };
  isolate?: boolean;
  label?: LocalText;
  cancelAfter?: string;
  errors?: {
    status?: number;
    code?: string | number;
    message?: string;
    as: 'no-credit' | 'retry' | 'stop';
    provider?: string;
  }[];
  envelope?: Envelope;
  envelopes?: { [key: string]: Envelope };
  clients?: number;
  provider?: ProviderSettings;
};

export type BreakerOptions = { failureRate?: number; window?: number; cooldown?: string };

/** Why a call did not complete. */
export type Cause =
  | { type: 'status'; status: number; message: string; retryAfterMs?: number; shouldRetry?: boolean }
  | { type: 'no-credit'; status: number; message: string }
  | { type: 'timeout'; timer: 'deadline' | 'first-event' | 'first-text' | 'idle' | 'runtime' | 'total' }
  | { type: 'cancelled' }
  | { type: 'network'; message: string; sent: boolean }
  | { type: 'unfinished' }
  | { type: 'empty' }
  | { type: 'malformed'; message: string }
  | { type: 'filtered' }
  | { type: 'breaker'; retryAfterMs: number }
  | { type: 'limiter'; retryAfterMs?: number };

export type Chat = {
  /** In the format of the provider's dialect. They are sent as they are. */
  messages: readonly (
    | { role?: string; [key: string]: unknown }
    | { role: string; content?: unknown }
    | { type: string }
  )[];

  /** Further fields of the request, such as `temperature` or `tools`. */
  body?: { [key: string]: unknown };
  headers?: { [key: string]: string };

  /** Higher goes first at a gate or a limiter. The default is 0. */
  priority?: number;

  /** Chooses among the policies under `classes`. */
  class?: string;

  /** Calls with one name stay together on a sticky route. The default is the messages up to the user's first. */
  conversation?: string;
  signal?: AbortSignal;

  /** Called with all of the current attempt's text so far. After a restart it begins again. */
  onText?: (text: string) => void;
};

export type ClientOptions =
  | (Policies & { fleet?: object; providers: { [key: string]: Endpoint } })
  | (Endpoint & Policies & { fleet?: object });

export type ComparisonRow = RowKey & {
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

/** A duration, or a distribution of them. */
export type Delay =
  | string
  | { distribution: 'quantiles'; min?: string; max?: string; [key: `p${number}`]: string }
  | { distribution: 'uniform'; min: string; max: string }
  | { distribution: 'exponential'; mean: string }
  | { distribution: 'lognormal' | 'normal'; mean: string; sd: string };

/** A number with its unit, such as `250ms`, `1.5s`, `2m` or `1h`. */
export type Duration = string;

/** Where a client sends its calls, and in which dialect. */
export type Endpoint = {
  body?: { [key: string]: unknown };
  headers?: { [key: string]: string };
  dialect?: 'anthropic' | 'openai' | 'responses';
  acceptDone?: boolean;
  acceptEmpty?: boolean;
  maxTokensAs?: 'max_completion_tokens' | 'max_tokens';
  errors?: {
    status?: number;
    code?: string | number;
    message?: string;
    as: 'no-credit' | 'retry' | 'stop';
  }[];
  baseURL: string;
  apiKey: string;
  model?: string;
  fetch?: typeof fetch;
  limits?: { inputTpm?: number; outputTpm?: number; rpm?: number; tpm?: number };
};

export type Envelope = {
  signal?: ('429' | 'breaker' | 'limiter' | 'overload' | 429)[];
  disposition?:
    | { kind: 'defer'; until: 'schedule'; every: string; recheck?: string }
    | { kind: 'defer'; until: 'trigger'; at: string; recheck?: string }
    | { kind: 'defer'; until: 'person'; after?: string; recheck?: string }
    | { kind: 'queue'; capacity: number; whenFull: 'fail-newest' | 'fail-oldest'; recheck?: string }
    | { kind: 'retry'; wait: string; attempts: number; destination: string; retryAfter?: 'floor' | 'ignore' }
    | {
        kind: 'degrade';
        tag: string;
        otherwise?:
          | { kind: 'defer'; until: 'schedule'; every: string; recheck?: string }
          | { kind: 'defer'; until: 'trigger'; at: string; recheck?: string }
          | { kind: 'defer'; until: 'person'; after?: string; recheck?: string }
          | { kind: 'queue'; capacity: number; whenFull: 'fail-newest' | 'fail-oldest'; recheck?: string }
          | {
              kind: 'retry';
              wait: string;
              attempts: number;
              destination: string;
              retryAfter?: 'floor' | 'ignore';
            };
      };
  preserve?: ('item' | 'position' | 'steps')[];
  pending?: { location: string; owner?: string; alertAfter?: string };
  gaps?: ('disposition' | 'pending' | 'preserve' | 'signal')[];
};

export type Estimate = { value: number; low?: number; high?: number };

export type Expectation = {
  arm?: string;
  metric: Metric;
  class?: string;
  min?: string | number;
  max?: string | number;
  over?: 'mean' | 'median' | 'worst';
  at?: Point;
};

export type Fault =
  | (FaultScope & { connection: 'hang' | 'reset' })
  | (FaultScope & { pause: string; after?: number; keepAlive?: string })
  | (FaultScope & { slow: number; only?: 'firstToken' | 'tokens' })
  | (FaultScope & {
      status: number;
      quota?:
        | 'contract_spend_limit_reached'
        | 'credit_balance_exhausted'
        | 'organization_spend_limit_exceeded'
        | 'organization_usage_limit_exceeded'
        | 'project_spend_limit_exceeded'
        | boolean;
      retryAfter?: string;
      shouldRetry?: boolean;
      body?: { [key: string]: unknown };
    })
  | (FaultScope & {
      stream:
        | 'abort'
        | 'close'
        | 'cut-call'
        | 'done'
        | 'empty'
        | 'error'
        | 'filter'
        | 'finish-error'
        | 'garble'
        | 'linger'
        | 'refusal'
        | 'reset'
        | 'stall';
      after?: number;
      as?: number;
    });

/** Which requests a fault applies to. */
export type FaultScope = {
  rate?: number;
  from?: string;
  until?: string;
  every?: string;
  lasting?: string;
  first?: number;
  model?: string;
};

/** One stream of jobs: a whole workload, or one of its classes. */
export type Flow = {
  herd?: number;
  poisson?: { perSecond: number; for: string }[] | { perSecond: number; for: string };
  trace?: {
    columns?: {
      time: string;
      inputTokens?: string;
      outputTokens?: string;
      reasoningTokens?: string;
      status?: string;
      error?: string;
      job?: string;
      attempt?: string;
    };
    refused?: 'dropped' | 'retried';
    timeUnit?: 'ms' | 'ns' | 's' | 'us';
    dateOrder?: 'dmy' | 'mdy';
    decimalMark?: ',' | '.';
    file: string;
    speed?: number;
  };
  users?: { count: number; for: string; think?: Delay; turns?: number; patience?: string };
  from?: string;
  inputTokens?: TokenCount;
  outputTokens?: TokenCount;
  reasoningTokens?: TokenCount;
  sharedPrefix?: number;
  scale?: number;
  steps?: {
    name: string;
    optional?: boolean;
    sideEffect?: boolean;
    parallel?: number;
    inputTokens?: TokenCount;
    outputTokens?: TokenCount;
    reasoningTokens?: TokenCount;
  }[];
  priority?: number;
  deadline?: string;
};

export type GateOptions =
  number | { start?: number; min?: number; max?: number; decrease?: number; tolerance?: number };

export type HedgeOptions = { after: string; budget?: 'unlimited' | { ratio?: number; burst?: number } };

export type LimiterOptions = {
  per?: string;
  perCounts?: 'all' | 'requests';
  charge?: TokenCharge;
  refund?: boolean;
  window?: RateWindow;
  whenFull?: 'refuse' | 'wait';
  follow?: boolean;
  shared?: boolean;
  roundTrip?: string;
  inputTpm?: string | number;
  outputTpm?: string | number;
  rpm?: string | number;
  tpm?: string | number;
};

/** One text, or one for each language. */
export type LocalText = string | { en?: string; ar?: string };

/** Levels are shares, factors or milliseconds, as the trouble is measured. */
export type Margin = {
  arm: string;
  trouble:
    | 'broken-streams'
    | 'errors'
    | 'growth'
    | 'hangs'
    | 'outage'
    | 'outage-of-all'
    | 'quota'
    | 'slow'
    | 'spike';

  /** At this level the scenario keeps its expectations 19 times in 20. It is 0, or a factor of 1, for none. */
  survives: number;

  /** This level fails, so the edge lies between the two. Nothing is here if no level that was tried failed. */
  breaks?: number;
  breakage?: {
    levels: {
      'broken-streams'?: number;
      errors?: number;
      growth?: number;
      hangs?: number;
      outage?: number;
      'outage-of-all'?: number;
      quota?: number;
      slow?: number;
      spike?: number;
    };

    /** This expectation is broken the most. It has no `value` if too many runs lack its metric. */
    expectation?: TuneConstraint & { value?: number };

    /** In place of an expectation, this says why a run would never end. */
    endless?: string;

    /** This scenario, inside the result folder, makes the same runs. */
    file: string;
  };

  /** It is false if the budget left too few fresh runs, so that `survives` is only the search's estimate. */
  confirmed: boolean;

  /** This many fresh runs were made at `survives`. */
  runs: number;

  /** At `survives` these shares of the jobs end in error and are degraded, within the expectations. */
  errorRate?: number;
  degraded?: number;

  /** This is the p95 latency at `survives`, in the median run. */
  latencyP95Ms?: number;

  /** A rate limit starts with a full allowance. If the runs held only thanks to it, this level could last. */
  sustains?: number;

  /** An outage or a spike has these, unless too few jobs follow it to tell. */
  recovers?: boolean;
  recovery?: {
    /** This is the worst level that was tried. Nothing is tried beyond one after which the arm stays down. */
    after: number;

    /** If the arm stays down and that breaks an expectation, this scenario shows it. */
    file?: string;

    /** This many of the `runs` were still down when the traffic ended. */
    down: number;
    runs: number;

    /** The traffic went on for this long after the trouble. */
    watchedMs: number;

    /** The mean time until new jobs fare as usual. There is none if a run had not got there when the traffic ended. */
    recoveryMs?: number;
  };

  /** The scenario's `survive` asks this of the arm, and it is `met` or not. */
  required?: number;
  met?: boolean;
};

export type Metric =
  | 'abandoned_tokens'
  | 'alerts'
  | 'billed'
  | 'billed_tokens'
  | 'cached_tokens'
  | 'cancelled'
  | 'chunks'
  | 'completed'
  | 'cost'
  | 'cost_per_1000'
  | 'cut_at_ms'
  | 'degraded'
  | 'distinct_answers'
  | 'early_retries'
  | 'error_rate'
  | 'failed'
  | 'failed_broken'
  | 'failed_by_error'
  | 'failed_by_timeout'
  | 'failed_refused'
  | 'failed_shed'
  | 'failovers'
  | 'false_completions'
  | 'first_visible_ms'
  | 'first_visible_p95_ms'
  | 'first_visible_p99_ms'
  | 'goodput'
  | 'hedges'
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
  | 'queue_wait_ms'
  | 'rejected'
  | 'repeated_side_effects'
  | 'repeated_steps'
  | 'requests'
  | 'spoiling_lag_ms'
  | 'timeouts'
  | 'truncated'
  | 'unnoticed_ms'
  | 'wall_ms'
  | 'warmup_errors'
  | 'warmup_jobs'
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
    queued?: number;
  };
};

export type MockOptions = { port?: number; host?: string; seed?: number };

/** `truncated` was cut by `max_tokens`. A `partial` text may be shown, never saved as complete. */
export type Outcome =
  | {
      kind: 'complete' | 'truncated';
      text: string;
      usage?: {
        inputTokens: number;

        /** Reasoning included. */
        outputTokens: number;

        /** The part of `inputTokens` that was read from the provider's cache, if any was. */
        cachedTokens?: number;
      };
      toolCalls?: {
        id: string;
        name: string;

        /** JSON, as the model wrote it. */
        arguments: string;
      }[];
    }
  | { kind: 'partial'; text: string; cause: Cause }
  | { kind: 'failed'; cause: Cause };

/** One value for each swept path, as the tables hold it. */
export type Point = { [key: string]: string | number | boolean };

/** The keys that an arm of a scenario and `createClient` share. An omitted policy is off. */
export type Policies = {
  deadline?: string;
  idempotencyKey?: boolean;
  retry?: RetryOptions[] | RetryOptions;
  hedge?: HedgeOptions;
  gate?: GateOptions;
  breaker?: BreakerOptions;
  limiter?: LimiterOptions;
  timeout?: TimeoutOptions;
  route?: RouteOptions & {
    policies?: {
      [key: string]: {
        gate?: GateOptions;
        breaker?: BreakerOptions;
        limiter?: LimiterOptions;
        timeout?: TimeoutOptions;
        retry?: RetryOptions[] | RetryOptions;
      };
    };
  };
  classes?: {
    [key: string]: {
      deadline?: string;
      idempotencyKey?: boolean;
      retry?: RetryOptions[] | RetryOptions;
      hedge?: HedgeOptions;
      gate?: GateOptions;
      breaker?: BreakerOptions;
      limiter?: LimiterOptions;
      timeout?: TimeoutOptions;
      route?: RouteOptions;
    };
  };
  stream?: boolean;
  maxTokens?: number;
};

export type ProviderSettings = {
  like?: 'anthropic' | 'azure' | 'llama.cpp' | 'openai' | 'vllm';
  concurrency?: number | 'unlimited';
  queue?: { max?: number; timeout?: string; status?: number; forLimits?: boolean };
  batching?: { perRequest?: string; perInputToken?: string; memory?: number };
  firstTokenDelay?: Delay;
  inputTokenDelay?: string;
  tokenDelay?: Delay;
  embeddingDelay?: Delay;
  slowdown?: string;
  retryAfter?: string;
  retryAfterFormat?: 'asctime' | 'auto' | 'body' | 'both' | 'date' | 'junk' | 'ms' | 'rfc850' | 'seconds';
  limits?: {
    per?: string;
    perCounts?: 'all' | 'requests';
    refund?: boolean;
    window?: RateWindow;
    charge?: TokenCharge;
    countRejected?: boolean;
    inputTpm?: number;
    outputTpm?: number;
    rpm?: number;
    tpm?: number;
  };
  price?: { input?: number; output?: number; embedding?: number };
  cache?: {
    lifetime?: string;
    minTokens?: number;
    read?: number;
    write?: number;
    saves?: number;
    countsAgainstLimits?: boolean;
    optIn?: boolean;
  };
  gateway?: { timeout?: string; buffer?: string };
  faults?: Fault[];
  afterDisconnect?: 'continue' | 'prompt' | 'stop';
  idempotencyKeys?: boolean;
  toolCalls?: number;
  streamReasoning?: boolean;
  contextWindow?: number;
  contentParts?: boolean;
  answer?: string;
  lineEnding?: 'cr' | 'crlf' | 'lf';
  splitBytes?: number;
  apiKey?: string;
};

export type RateWindow = 'bucket' | 'fixed' | 'sliding';

export type RetryOptions = {
  uncertain?: 'retry' | 'stop';
  partial?: 'keep' | 'restart';
  budget?: { ratio?: number; burst?: number };
  maxFailureRate?: number;
  attempts?: number | 'unlimited';
  on?: 'all' | 'triage';
  backoff?: 'constant' | 'decorrelated' | 'equal-jitter' | 'exponential' | 'full-jitter' | 'none';
  base?: string;
  cap?: string;
  min?: string;
  retryAfter?: 'add' | 'floor' | 'ignore' | 'replace';
};

export type RouteOptions = {
  uncertain?: 'retry' | 'stop';
  partial?: 'keep' | 'restart';
  to: string[];
  by?: 'fewest-in-flight' | 'order' | 'sticky' | 'weight';
  weights?: { [key: string]: number };
  cooldown?: string;
  maxCooldown?: string;
  whenAllCooling?: 'fail' | 'try' | 'wait';
};

/** What every row starts with, after the experiment's name. */
export type RowKey = { arm: string; clock: 'real' | 'virtual'; point: Point };

export type RunOptions = {
  runs?: number;
  seed?: number;
  clock?: 'both' | 'real' | 'virtual';

  /** Keeps the result folder here. */
  out?: string;
};

/** An empty cell of a table, which means "does not apply", is a missing number. */
export type RunRow = RowKey & {
  run: number;
  seed: number;
  abandoned_tokens?: number;
  alerts?: number;
  billed?: number;
  billed_tokens?: number;
  cached_tokens?: number;
  cancelled?: number;
  chunks?: number;
  completed?: number;
  cost?: number;
  cost_per_1000?: number;
  cut_at_ms?: number;
  degraded?: number;
  distinct_answers?: number;
  early_retries?: number;
  error_rate?: number;
  failed?: number;
  failed_broken?: number;
  failed_by_error?: number;
  failed_by_timeout?: number;
  failed_refused?: number;
  failed_shed?: number;
  failovers?: number;
  false_completions?: number;
  first_visible_ms?: number;
  first_visible_p95_ms?: number;
  first_visible_p99_ms?: number;
  goodput?: number;
  hedges?: number;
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
  queue_wait_ms?: number;
  rejected?: number;
  repeated_side_effects?: number;
  repeated_steps?: number;
  requests?: number;
  spoiling_lag_ms?: number;
  timeouts?: number;
  truncated?: number;
  unnoticed_ms?: number;
  wall_ms?: number;
  warmup_errors?: number;
  warmup_jobs?: number;
  wasted_tokens?: number;
};

export type Scenario = {
  $schema?: string;
  name?: string;
  question?: LocalText;
  runs?: number;
  seed?: number;
  horizon?: string;
  warmup?: string;
  slo?: { latency?: string; firstText?: string };
  service?: 'chat' | 'versioned-row';
  network?: { latency?: Delay; dispatch?: string };
  workload: Workload;
  crashes?: { at: string; for?: string }[];
  baseline?: string;
  sweep?: { [key: string]: (string | number | boolean)[] };
  expect?: Expectation[];
  survive?: {
    errors?: string | number;
    hangs?: string | number;
    'broken-streams'?: string | number;
    slow?: number;
    growth?: number;
    quota?: string | number;
    outage?: string;
    'outage-of-all'?: string;
    spike?: number;
  };
  tune?: TuneBlock;
  controls?: {
    label: LocalText;
    set: string | string[];
    values: (string | number | boolean)[];
    names?: LocalText[];
    labels?: { [key: string]: LocalText };
    question?: LocalText;
  }[];
  virtualOnly?: LocalText;
  claims?: {
    id: string;
    text: LocalText;
    source?: 'chapter' | 'essay' | 'ours' | 'simulator';
    arm: string;
    metric: Metric;
    class?: string;
    dividedBy?: { arm?: string; metric?: Metric };
    standIns?: { [key: string]: string };
    spread?: boolean;
    published?: number;
    table?: { sd: number; n: number; rounding: number };
    min?: number;
    max?: number;
    at?: Point;
    together?: string;
    repeatOf?: string;
    cause?: LocalText;
    figure?: string;
    assumes?: LocalText;
  }[];
  caveat?: LocalText;
  fitted?: string[];
  restsOn?: {
    text: LocalText;
    miss?: boolean;
    outside?: { [key: string]: { min?: number; max?: number } };
    beyond?: { perSecond?: number; atOnce?: number; inputTokens?: number; outputTokens?: number };
  }[];
  figures?: {
    name: string;
    form:
      | 'answers'
      | 'attempts'
      | 'backlog'
      | 'backoff'
      | 'billing'
      | 'cost'
      | 'endings'
      | 'herd'
      | 'latency'
      | 'load'
      | 'outcomes'
      | 'providers'
      | 'queue'
      | 'runs'
      | 'slots'
      | 'sweep'
      | 'words';
    title?: LocalText;
    caption?: LocalText;
    arms?: string[];
    metrics?: Metric[];
    byClass?: boolean;
    at?: Point;
  }[];
  provider?: ProviderSettings;
  providers?: { [key: string]: ProviderSettings & { dialect?: 'anthropic' | 'openai' | 'responses' } };
  arms: { [key: string]: Arm };
};

export type ScenarioResult = {
  expectations: { passed: boolean; text: string }[];
  warnings: { text: string }[];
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
  classes: (RunRow & { class: string })[];

  /** Where the scenario names its providers. */
  providers?: (RowKey & {
    run: number;
    seed: number;
    provider: string;
    requests: number;
    rejected: number;
    billed: number;
    billed_tokens: number;
    cached_tokens?: number;
    cost?: number;
  })[];
  summary: SummaryRow[];
  comparison: ComparisonRow[];
  name: string;

  /** Whether every expectation was met. */
  passed: boolean;

  /** What `tidegauge run` says. */
  answer: {
    verdict?: string;
    statements: string[];
    tables: { title: string; head: string[]; rows: string[][] }[];

    /** What the scenario's figures rest on, from `wordPremises`. It is shown after the blocks. */
    restsOn: { text: string; miss: boolean }[];

    /** A terminal has these on stderr. */
    warnings: string[];
  };
};

export type StressOptions = TuneOptions & {
  only?: (
    | 'broken-streams'
    | 'errors'
    | 'growth'
    | 'hangs'
    | 'outage'
    | 'outage-of-all'
    | 'quota'
    | 'slow'
    | 'spike'
  )[];

  /** Two troubles to try against each other, on a grid. */
  map?: (
    | 'broken-streams'
    | 'errors'
    | 'growth'
    | 'hangs'
    | 'outage'
    | 'outage-of-all'
    | 'quota'
    | 'slow'
    | 'spike'
  )[];
};

export type StressResult = {
  name: string;

  /** It is false if an arm with expectations fails with no trouble, or falls short of `survive`. */
  passed: boolean;
  margins: Margin[];
  arms: {
    arm: string;

    /** The scenario has expectations for it, or for no arm, so it is held to `survive`. */
    guarded: boolean;

    /** No expectation of its own bounds its errors, so it is held to an error rate of 1%. */
    defaulted: boolean;

    /** This is its p95 latency with no trouble, if no expectation bounds its waits. */
    unboundedLatencyP95Ms?: number;

    /** It fails with no trouble at all, so it has no margins. */
    failsUntroubled?: {
      levels: {
        'broken-streams'?: number;
        errors?: number;
        growth?: number;
        hangs?: number;
        outage?: number;
        'outage-of-all'?: number;
        quota?: number;
        slow?: number;
        spike?: number;
      };

      /** This expectation is broken the most. It has no `value` if too many runs lack its metric. */
      expectation?: TuneConstraint & { value?: number };

      /** In place of an expectation, this says why a run would never end. */
      endless?: string;

      /** This scenario, inside the result folder, makes the same runs. */
      file: string;
    };

    /** Each of these pairs breaks it, with both troubles at half of what it survives alone. The worst is first. */
    pairs: {
      levels: {
        'broken-streams'?: number;
        errors?: number;
        growth?: number;
        hangs?: number;
        outage?: number;
        'outage-of-all'?: number;
        quota?: number;
        slow?: number;
        spike?: number;
      };

      /** This expectation is broken the most. It has no `value` if too many runs lack its metric. */
      expectation?: TuneConstraint & { value?: number };

      /** In place of an expectation, this says why a run would never end. */
      endless?: string;

      /** This scenario, inside the result folder, makes the same runs. */
      file: string;
    }[];
    pairsTried: number;
  }[];
  required: {
    'broken-streams'?: number;
    errors?: number;
    growth?: number;
    hangs?: number;
    outage?: number;
    'outage-of-all'?: number;
    quota?: number;
    slow?: number;
    spike?: number;
  };
  leftOut: {
    trouble:
      | 'broken-streams'
      | 'errors'
      | 'growth'
      | 'hangs'
      | 'outage'
      | 'outage-of-all'
      | 'quota'
      | 'slow'
      | 'spike';
    reason: string;
  }[];

  /** These arms run on the real clock only, and were not stressed. */
  realArms: string[];

  /** Measured jobs arrive for this long. */
  spanMs: number;

  /** With several providers, these are the ones that trouble strikes. */
  struck: string[];
  map?: {
    troubles: [
      (
        | 'broken-streams'
        | 'errors'
        | 'growth'
        | 'hangs'
        | 'outage'
        | 'outage-of-all'
        | 'quota'
        | 'slow'
        | 'spike'
      ),
      (
        | 'broken-streams'
        | 'errors'
        | 'growth'
        | 'hangs'
        | 'outage'
        | 'outage-of-all'
        | 'quota'
        | 'slow'
        | 'spike'
      ),
    ];

    /** These are the levels of each trouble, from none. */
    levels: [number[], number[]];

    /** A standing is indexed by the second trouble's level, and then the first's. It is null if it was not run. */
    arms: { arm: string; standings: (null | 'fails' | 'holds' | 'stays-down')[][] }[];

    /** Each standing rests on this many runs. */
    runs: number;
  };

  /** These are the warnings that `run` would give with no trouble. */
  warnings: (
    | { kind: 'closed-loop'; text: string; values?: { [key: string]: never } }
    | {
        kind: 'few-jobs';
        text: string;
        values?: { arm: string; point: Point; jobs: number; needed: { metric: Metric; jobs: number }[] };
      }
    | { kind: 'few-runs'; text: string; values?: { runs: number } }
    | {
        kind: 'horizon';
        text: string;
        values?: {
          arm: string;
          point: Point;
          cut: number;
          runs: number;
          open: number;
          horizonMs: number;
          more: number;
          abandoned?: boolean;
        };
      }
    | { kind: 'ignored-parameters'; text: string; values?: { arm: string; parameters: string[] } }
    | {
        kind: 'initial-fill';
        text: string;
        values?: {
          arms?: string[];
          point: Point;
          more?: number;
          excess: {
            limit: 'concurrency' | 'inputTpm' | 'outputTpm' | 'rpm' | 'throughput' | 'tpm';
            offered: number;
            allowed: number;
          };
          of: 'limiter' | 'provider';
          lastsMs: number;
        };
      }
    | { kind: 'lag'; text: string; values?: { arm: string; point: Point; runs: number[]; worstMs: number } }
    | {
        kind: 'left-out';
        text: string;
        values?:
          | { reason: string }
          | { underMs: number; tooLong: { arm: string; point: Point; wallMs: number }[] };
      }
    | { kind: 'no-jobs'; text: string; values?: { [key: string]: never } }
    | {
        kind: 'overload';
        text: string;
        values?: {
          arms?: string[];
          point: Point;
          more?: number;
          excesses: {
            limit: 'concurrency' | 'inputTpm' | 'outputTpm' | 'rpm' | 'throughput' | 'tpm';
            offered: number;
            allowed: number;
          }[];
          waitsGrow?: boolean;
        };
      }
    | {
        kind: 'own-errors';
        text: string;
        values?: { arm: string; point: Point; calls: number; message: string };
      }
    | { kind: 'shared-module'; text: string; values?: { arm: string; clients: number } }
    | {
        kind: 'trace';
        text: string;
        values?: {
          file: string;
          requests: number;
          spanMs: number;

          /** What the scenario rests on states the trace's length already. */
          isStated?: boolean;
          assumedUnit?: string;
          skipped?: number;
          retries?: number;
          refusals?: number;
          stampMs?: number;
          lacks: ('inputTokens' | 'outputTokens')[];
          filled?: { rows: number; inputTokens?: number; outputTokens?: number };
        };
      }
    | {
        kind: 'two-groups';
        text: string;
        values?: {
          arm: string;
          point: Point;
          metric: Metric;
          lower: { n: number; mean: number };
          upper: { n: number; mean: number };
        };
      }
    | { kind: 'unpriced'; text: string; values?: { providers: string[] } }
  )[];
  restsOn: { text: LocalText; miss?: boolean }[];

  /** This many runs were made, of the `budget` that was allowed. */
  runs: number;
  budget: number;
};

export type SummaryRow = RowKey & {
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

export type TimeoutOptions = {
  total?: string;
  firstEvent?: string;
  firstText?: string;
  idle?: string;
  keepAlives?: boolean;
};

export type TokenCharge = 'larger' | 'reserved' | 'used';

/** A number of tokens, or a distribution of them. */
export type TokenCount =
  | number
  | { distribution: 'quantiles'; min?: number; max?: number; [key: `p${number}`]: number }
  | { distribution: 'uniform'; min: number; max: number }
  | { distribution: 'exponential'; mean: number }
  | { distribution: 'lognormal' | 'normal'; mean: number; sd: number };

export type TuneBlock = {
  arm?: string;
  vary?: { [key: string]: (string | number | boolean)[] | { min: string | number; max: string | number } };
  minimize?: string;
  maximize?: string;
};

export type TuneConstraint = {
  metric: Metric | 'degraded_share' | 'excess_errors' | 'sustained_load' | 'warmup_error_rate';
  unit: 'count' | 'money' | 'ms' | 'share' | 'tokens';
  over: 'mean' | 'median' | 'worst';
  side: 'max' | 'min';
  bound: number;
  class?: string;
  point: Point;

  /** An implied constraint is one that the search adds, and that the scenario does not state. */
  implied: boolean;
};

/** The objective and the constraints at one choice of settings. */
export type TuneFigures = {
  seed: number;
  runs: number;
  objective?: Estimate;

  /** They keep the scenario's order. An implied one is listed only if some run has a value above 0. */
  constraints: (TuneConstraint & {
    /** There is no estimate if too many runs lack the metric. */
    estimate?: Estimate;
    met: boolean;

    /** The margin is the share of the bound's room that is left. It is negative for a miss. */
    margin: number;

    /** How many single runs are out of bounds. */
    breaking: number;

    /** This is set if the bound covers jobs of which none was measured. */
    unmeasured?: true;
  })[];
  errorRate: number;
  degraded: number;

  /** This is the class with the highest error rate, if that is above the rate of all jobs together. */
  worstClass?: { name: string; errorRate: number };

  /** This share of the jobs that arrive in the warm-up end in error. No other figure counts them. */
  warmupErrorRate?: number;

  /** This is true if the horizon cut any run short. */
  cut: boolean;
};

export type TuneOptions = {
  /** The most runs to make. */
  budget?: number;
  seed?: number;

  /** Keeps best.yaml, candidates.csv and the page here. */
  out?: string;
};

export type TuneResult = {
  name: string;
  arm: string;
  objective: {
    goal: 'maximize' | 'minimize';

    /** This names a metric or a varied path. */
    name: string;
    unit?: 'count' | 'money' | 'ms' | 'share' | 'tokens';
  };
  vary: { [key: string]: (string | number | boolean)[] | { min: string | number; max: string | number } };

  /** True if the scenario has no `vary`, so that the ranges are the usual ones. */
  varyChosen: boolean;

  /** Whether `best` kept every constraint on fresh seeds. */
  feasible: boolean;

  /** `narrow` is feasible, but another seed may well miss. `unconfirmed` has had too few fresh runs, or none. */
  status: 'confirmed' | 'missed' | 'narrow' | 'unconfirmed';

  /** A value for each varied path: the winner's or, where there is none, the nearest candidate's. */
  best: Point;
  figures?: TuneFigures;

  /** The file's own settings on the same fresh seeds, or why they could not be run. */
  own?: { settings: { [key: string]: unknown }; isBest?: boolean; figures?: TuneFigures; setAside?: string };

  /** The objective's change from the file's own settings, run by run. */
  gain?: Estimate;

  /** The share by which fewer jobs arrive than with the file's own settings, as when users wait longer. */
  fewerJobs?: number;

  /** Jobs that arrive before this are in no figure. */
  warmupMs?: number;

  /** The constraint that the nearest candidate with a better objective broke. */
  binds?: TuneConstraint;

  /** That candidate, with its figure for `binds`. If the figure is `within` the bound, it was too near to it. */
  runnerUp?: { settings: Point; objective?: number; estimate?: Estimate; within: boolean };
  leeway: {
    path: string;

    /** These are the lowest and highest values that passed or, for unordered choices, all that passed. */
    holds: (string | number | boolean)[];

    /** This is set if the winner lies at an end of its range. */
    edge?: 'max' | 'min';
  }[];

  /** A bad day's worth of each of these troubles breaks the winner. The thinnest margin is first. */
  thinnest?: {
    trouble:
      | 'broken-streams'
      | 'errors'
      | 'growth'
      | 'hangs'
      | 'outage'
      | 'outage-of-all'
      | 'quota'
      | 'slow'
      | 'spike';
    survives: number;
    breaks: number;
  }[];

  /** These are the warnings that `run` would give for `best`. */
  warnings: (
    | { kind: 'closed-loop'; text: string; values?: { [key: string]: never } }
    | {
        kind: 'few-jobs';
        text: string;
        values?: { arm: string; point: Point; jobs: number; needed: { metric: Metric; jobs: number }[] };
      }
    | { kind: 'few-runs'; text: string; values?: { runs: number } }
    | {
        kind: 'horizon';
        text: string;
        values?: {
          arm: string;
          point: Point;
          cut: number;
          runs: number;
          open: number;
          horizonMs: number;
          more: number;
          abandoned?: boolean;
        };
      }
    | { kind: 'ignored-parameters'; text: string; values?: { arm: string; parameters: string[] } }
    | {
        kind: 'initial-fill';
        text: string;
        values?: {
          arms?: string[];
          point: Point;
          more?: number;
          excess: {
            limit: 'concurrency' | 'inputTpm' | 'outputTpm' | 'rpm' | 'throughput' | 'tpm';
            offered: number;
            allowed: number;
          };
          of: 'limiter' | 'provider';
          lastsMs: number;
        };
      }
    | { kind: 'lag'; text: string; values?: { arm: string; point: Point; runs: number[]; worstMs: number } }
    | {
        kind: 'left-out';
        text: string;
        values?:
          | { reason: string }
          | { underMs: number; tooLong: { arm: string; point: Point; wallMs: number }[] };
      }
    | { kind: 'no-jobs'; text: string; values?: { [key: string]: never } }
    | {
        kind: 'overload';
        text: string;
        values?: {
          arms?: string[];
          point: Point;
          more?: number;
          excesses: {
            limit: 'concurrency' | 'inputTpm' | 'outputTpm' | 'rpm' | 'throughput' | 'tpm';
            offered: number;
            allowed: number;
          }[];
          waitsGrow?: boolean;
        };
      }
    | {
        kind: 'own-errors';
        text: string;
        values?: { arm: string; point: Point; calls: number; message: string };
      }
    | { kind: 'shared-module'; text: string; values?: { arm: string; clients: number } }
    | {
        kind: 'trace';
        text: string;
        values?: {
          file: string;
          requests: number;
          spanMs: number;

          /** What the scenario rests on states the trace's length already. */
          isStated?: boolean;
          assumedUnit?: string;
          skipped?: number;
          retries?: number;
          refusals?: number;
          stampMs?: number;
          lacks: ('inputTokens' | 'outputTokens')[];
          filled?: { rows: number; inputTokens?: number; outputTokens?: number };
        };
      }
    | {
        kind: 'two-groups';
        text: string;
        values?: {
          arm: string;
          point: Point;
          metric: Metric;
          lower: { n: number; mean: number };
          upper: { n: number; mean: number };
        };
      }
    | { kind: 'unpriced'; text: string; values?: { providers: string[] } }
  )[];
  restsOn: { text: LocalText; miss?: boolean }[];

  /** This many runs were made, of the `budget` that was allowed. */
  runs: number;
  budget: number;
  candidates: number;

  /** This many candidates were tried on fresh seeds before the best, and failed there. */
  overturned: number;
  setAside: { settings: Point; reason: string }[];
};

export type Workload = Flow & {
  spike?: { factor: number; from: string; for: string };
  clients?: number;
  classes?: { [key: string]: Flow & { label?: LocalText } };
};
