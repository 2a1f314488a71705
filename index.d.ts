// Written by `npm run types` from index.ts. Do not edit.

/** Why a call did not complete. */
export type Cause =
  | {
      type: 'status';
      status: number;
      message: string;
      retryAfterMs?: number;
      shouldRetry?: boolean;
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
      type: 'empty';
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
  /** Higher goes first at a gate or a limiter. The default is 0. */
  priority?: number;
  /** Chooses among the policies under `classes`. */
  class?: string;
  signal?: AbortSignal;
  /** Called with all of the current attempt's text so far. After a restart it begins again. */
  onText?: (text: string) => void;
};

export type ClientOptions =
  | {
      deadline?: string;
      idempotencyKey?: boolean;
      retry?: RetryOptions[] | RetryOptions;
      hedge?: {
        after: string;
        budget?: {
          ratio?: number;
          burst?: number;
        };
      };
      gate?:
        | number
        | {
            start?: number;
            min?: number;
            max?: number;
            decrease?: number;
            tolerance?: number;
          };
      breaker?: {
        failureRate?: number;
        window?: number;
        cooldown?: string;
      };
      limiter?: {
        per?: string;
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
      timeout?: {
        total?: string;
        firstEvent?: string;
        idle?: string;
        keepAlives?: boolean;
      };
      route?: {
        uncertain?: 'retry' | 'stop';
        partial?: 'keep' | 'restart';
        to: string[];
        by?: 'fewest-in-flight' | 'order' | 'weight';
        weights?: {
          [key: string]: number;
        };
        cooldown?: string;
        whenAllCooling?: 'fail' | 'wait';
        policies?: {
          [key: string]: {
            gate?:
              | number
              | {
                  start?: number;
                  min?: number;
                  max?: number;
                  decrease?: number;
                  tolerance?: number;
                };
            breaker?: {
              failureRate?: number;
              window?: number;
              cooldown?: string;
            };
            limiter?: {
              per?: string;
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
            timeout?: {
              total?: string;
              firstEvent?: string;
              idle?: string;
              keepAlives?: boolean;
            };
            retry?: RetryOptions[] | RetryOptions;
          };
        };
      };
      classes?: {
        [key: string]: {
          deadline?: string;
          idempotencyKey?: boolean;
          retry?: RetryOptions[] | RetryOptions;
          hedge?: {
            after: string;
            budget?: {
              ratio?: number;
              burst?: number;
            };
          };
          gate?:
            | number
            | {
                start?: number;
                min?: number;
                max?: number;
                decrease?: number;
                tolerance?: number;
              };
          breaker?: {
            failureRate?: number;
            window?: number;
            cooldown?: string;
          };
          limiter?: {
            per?: string;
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
          timeout?: {
            total?: string;
            firstEvent?: string;
            idle?: string;
            keepAlives?: boolean;
          };
          route?: {
            uncertain?: 'retry' | 'stop';
            partial?: 'keep' | 'restart';
            to: string[];
            by?: 'fewest-in-flight' | 'order' | 'weight';
            weights?: {
              [key: string]: number;
            };
            cooldown?: string;
            whenAllCooling?: 'fail' | 'wait';
          };
        };
      };
      stream?: boolean;
      maxTokens?: number;
      fleet?: object;
      providers: {
        [key: string]: {
          dialect?: 'anthropic' | 'openai' | 'responses';
          acceptDone?: boolean;
          acceptEmpty?: boolean;
          maxTokensAs?: 'max_completion_tokens' | 'max_tokens';
          baseURL: string;
          apiKey: string;
          model?: string;
          fetch?: typeof fetch;
          limits?: {
            inputTpm?: number;
            outputTpm?: number;
            rpm?: number;
            tpm?: number;
          };
        };
      };
    }
  | {
      deadline?: string;
      idempotencyKey?: boolean;
      retry?: RetryOptions[] | RetryOptions;
      hedge?: {
        after: string;
        budget?: {
          ratio?: number;
          burst?: number;
        };
      };
      gate?:
        | number
        | {
            start?: number;
            min?: number;
            max?: number;
            decrease?: number;
            tolerance?: number;
          };
      breaker?: {
        failureRate?: number;
        window?: number;
        cooldown?: string;
      };
      limiter?: {
        per?: string;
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
      timeout?: {
        total?: string;
        firstEvent?: string;
        idle?: string;
        keepAlives?: boolean;
      };
      route?: {
        uncertain?: 'retry' | 'stop';
        partial?: 'keep' | 'restart';
        to: string[];
        by?: 'fewest-in-flight' | 'order' | 'weight';
        weights?: {
          [key: string]: number;
        };
        cooldown?: string;
        whenAllCooling?: 'fail' | 'wait';
        policies?: {
          [key: string]: {
            gate?:
              | number
              | {
                  start?: number;
                  min?: number;
                  max?: number;
                  decrease?: number;
                  tolerance?: number;
                };
            breaker?: {
              failureRate?: number;
              window?: number;
              cooldown?: string;
            };
            limiter?: {
              per?: string;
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
            timeout?: {
              total?: string;
              firstEvent?: string;
              idle?: string;
              keepAlives?: boolean;
            };
            retry?: RetryOptions[] | RetryOptions;
          };
        };
      };
      classes?: {
        [key: string]: {
          deadline?: string;
          idempotencyKey?: boolean;
          retry?: RetryOptions[] | RetryOptions;
          hedge?: {
            after: string;
            budget?: {
              ratio?: number;
              burst?: number;
            };
          };
          gate?:
            | number
            | {
                start?: number;
                min?: number;
                max?: number;
                decrease?: number;
                tolerance?: number;
              };
          breaker?: {
            failureRate?: number;
            window?: number;
            cooldown?: string;
          };
          limiter?: {
            per?: string;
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
          timeout?: {
            total?: string;
            firstEvent?: string;
            idle?: string;
            keepAlives?: boolean;
          };
          route?: {
            uncertain?: 'retry' | 'stop';
            partial?: 'keep' | 'restart';
            to: string[];
            by?: 'fewest-in-flight' | 'order' | 'weight';
            weights?: {
              [key: string]: number;
            };
            cooldown?: string;
            whenAllCooling?: 'fail' | 'wait';
          };
        };
      };
      dialect?: 'anthropic' | 'openai' | 'responses';
      acceptDone?: boolean;
      acceptEmpty?: boolean;
      maxTokensAs?: 'max_completion_tokens' | 'max_tokens';
      baseURL: string;
      apiKey: string;
      model?: string;
      fetch?: typeof fetch;
      limits?: {
        inputTpm?: number;
        outputTpm?: number;
        rpm?: number;
        tpm?: number;
      };
      stream?: boolean;
      maxTokens?: number;
      fleet?: object;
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
      model?: string;
      connection: 'hang' | 'reset';
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      model?: string;
      pause: string;
      after?: number;
      keepAlive?: string;
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      model?: string;
      slow: number;
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      model?: string;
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
    }
  | {
      rate?: number;
      from?: string;
      until?: string;
      first?: number;
      model?: string;
      stream:
        | 'abort'
        | 'close'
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
    };

export type Metric =
  | 'alerts'
  | 'billed'
  | 'billed_tokens'
  | 'cached_tokens'
  | 'cancelled'
  | 'chunks'
  | 'completed'
  | 'cost'
  | 'cut_at_ms'
  | 'degraded'
  | 'distinct_answers'
  | 'early_retries'
  | 'error_rate'
  | 'failed'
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
        /** Reasoning included. */
        outputTokens: number;
        /** The part of `inputTokens` that was read from the provider's cache, if any was. */
        cachedTokens?: number;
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
  deadline?: string;
  idempotencyKey?: boolean;
  retry?: RetryOptions[] | RetryOptions;
  hedge?: {
    after: string;
    budget?: {
      ratio?: number;
      burst?: number;
    };
  };
  gate?:
    | number
    | {
        start?: number;
        min?: number;
        max?: number;
        decrease?: number;
        tolerance?: number;
      };
  breaker?: {
    failureRate?: number;
    window?: number;
    cooldown?: string;
  };
  limiter?: {
    per?: string;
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
  timeout?: {
    total?: string;
    firstEvent?: string;
    idle?: string;
    keepAlives?: boolean;
  };
  route?: {
    uncertain?: 'retry' | 'stop';
    partial?: 'keep' | 'restart';
    to: string[];
    by?: 'fewest-in-flight' | 'order' | 'weight';
    weights?: {
      [key: string]: number;
    };
    cooldown?: string;
    whenAllCooling?: 'fail' | 'wait';
    policies?: {
      [key: string]: {
        gate?:
          | number
          | {
              start?: number;
              min?: number;
              max?: number;
              decrease?: number;
              tolerance?: number;
            };
        breaker?: {
          failureRate?: number;
          window?: number;
          cooldown?: string;
        };
        limiter?: {
          per?: string;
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
        timeout?: {
          total?: string;
          firstEvent?: string;
          idle?: string;
          keepAlives?: boolean;
        };
        retry?: RetryOptions[] | RetryOptions;
      };
    };
  };
  classes?: {
    [key: string]: {
      deadline?: string;
      idempotencyKey?: boolean;
      retry?: RetryOptions[] | RetryOptions;
      hedge?: {
        after: string;
        budget?: {
          ratio?: number;
          burst?: number;
        };
      };
      gate?:
        | number
        | {
            start?: number;
            min?: number;
            max?: number;
            decrease?: number;
            tolerance?: number;
          };
      breaker?: {
        failureRate?: number;
        window?: number;
        cooldown?: string;
      };
      limiter?: {
        per?: string;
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
      timeout?: {
        total?: string;
        firstEvent?: string;
        idle?: string;
        keepAlives?: boolean;
      };
      route?: {
        uncertain?: 'retry' | 'stop';
        partial?: 'keep' | 'restart';
        to: string[];
        by?: 'fewest-in-flight' | 'order' | 'weight';
        weights?: {
          [key: string]: number;
        };
        cooldown?: string;
        whenAllCooling?: 'fail' | 'wait';
      };
    };
  };
  stream?: boolean;
  maxTokens?: number;
  fleet?: object;
};

export type ProviderSettings = {
  like?: 'anthropic' | 'azure' | 'openai';
  concurrency?: number | 'unlimited';
  firstTokenDelay?:
    | string
    | {
        distribution: 'quantiles';
        min?: string;
        max?: string;
        [key: `p${number}`]: string;
      }
    | {
        distribution: 'uniform';
        min: string;
        max: string;
      }
    | {
        distribution: 'exponential';
        mean: string;
      }
    | {
        distribution: 'lognormal' | 'normal';
        mean: string;
        sd: string;
      };
  inputTokenDelay?: string;
  tokenDelay?:
    | string
    | {
        distribution: 'quantiles';
        min?: string;
        max?: string;
        [key: `p${number}`]: string;
      }
    | {
        distribution: 'uniform';
        min: string;
        max: string;
      }
    | {
        distribution: 'exponential';
        mean: string;
      }
    | {
        distribution: 'lognormal' | 'normal';
        mean: string;
        sd: string;
      };
  slowdown?: string;
  retryAfter?: string;
  retryAfterFormat?: 'asctime' | 'auto' | 'body' | 'both' | 'date' | 'junk' | 'ms' | 'rfc850' | 'seconds';
  limits?: {
    per?: string;
    refund?: boolean;
    window?: RateWindow;
    charge?: TokenCharge;
    countRejected?: boolean;
    inputTpm?: number;
    outputTpm?: number;
    rpm?: number;
    tpm?: number;
  };
  price?: {
    input?: number;
    output?: number;
  };
  cache?: {
    lifetime?: string;
    minTokens?: number;
    read?: number;
    write?: number;
    saves?: number;
    countsAgainstLimits?: boolean;
  };
  gateway?: {
    timeout?: string;
    buffer?: string;
  };
  faults?: Fault[];
  afterDisconnect?: 'continue' | 'stop';
  idempotencyKeys?: boolean;
  toolCalls?: number;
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
  cached_tokens?: number;
  cancelled?: number;
  chunks?: number;
  completed?: number;
  cost?: number;
  cut_at_ms?: number;
  degraded?: number;
  distinct_answers?: number;
  early_retries?: number;
  error_rate?: number;
  failed?: number;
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
      deadline?: string;
      idempotencyKey?: boolean;
      retry?: RetryOptions[] | RetryOptions;
      hedge?: {
        after: string;
        budget?: {
          ratio?: number;
          burst?: number;
        };
      };
      gate?:
        | number
        | {
            start?: number;
            min?: number;
            max?: number;
            decrease?: number;
            tolerance?: number;
          };
      breaker?: {
        failureRate?: number;
        window?: number;
        cooldown?: string;
      };
      limiter?: {
        per?: string;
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
      timeout?: {
        total?: string;
        firstEvent?: string;
        idle?: string;
        keepAlives?: boolean;
      };
      route?: {
        uncertain?: 'retry' | 'stop';
        partial?: 'keep' | 'restart';
        to: string[];
        by?: 'fewest-in-flight' | 'order' | 'weight';
        weights?: {
          [key: string]: number;
        };
        cooldown?: string;
        whenAllCooling?: 'fail' | 'wait';
        policies?: {
          [key: string]: {
            gate?:
              | number
              | {
                  start?: number;
                  min?: number;
                  max?: number;
                  decrease?: number;
                  tolerance?: number;
                };
            breaker?: {
              failureRate?: number;
              window?: number;
              cooldown?: string;
            };
            limiter?: {
              per?: string;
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
            timeout?: {
              total?: string;
              firstEvent?: string;
              idle?: string;
              keepAlives?: boolean;
            };
            retry?: RetryOptions[] | RetryOptions;
          };
        };
      };
      classes?: {
        [key: string]: {
          deadline?: string;
          idempotencyKey?: boolean;
          retry?: RetryOptions[] | RetryOptions;
          hedge?: {
            after: string;
            budget?: {
              ratio?: number;
              burst?: number;
            };
          };
          gate?:
            | number
            | {
                start?: number;
                min?: number;
                max?: number;
                decrease?: number;
                tolerance?: number;
              };
          breaker?: {
            failureRate?: number;
            window?: number;
            cooldown?: string;
          };
          limiter?: {
            per?: string;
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
          timeout?: {
            total?: string;
            firstEvent?: string;
            idle?: string;
            keepAlives?: boolean;
          };
          route?: {
            uncertain?: 'retry' | 'stop';
            partial?: 'keep' | 'restart';
            to: string[];
            by?: 'fewest-in-flight' | 'order' | 'weight';
            weights?: {
              [key: string]: number;
            };
            cooldown?: string;
            whenAllCooling?: 'fail' | 'wait';
          };
        };
      };
      stream?: boolean;
      maxTokens?: number;
      fleet?: object;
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
    cached_tokens?: number;
    cancelled?: number;
    chunks?: number;
    completed?: number;
    cost?: number;
    cut_at_ms?: number;
    degraded?: number;
    distinct_answers?: number;
    early_retries?: number;
    error_rate?: number;
    failed?: number;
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
  /** Where the scenario names its providers. */
  providers?: {
    arm: string;
    clock: 'real' | 'virtual';
    point: {
      [key: string]: string | number | boolean;
    };
    run: number;
    seed: number;
    provider: string;
    requests: number;
    rejected: number;
    billed: number;
    billed_tokens: number;
    cached_tokens?: number;
    cost?: number;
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
    /** A metric, or a varied path. */
    name: string;
    unit?: 'count' | 'money' | 'ms' | 'share' | 'tokens';
  };
  vary: {
    [key: string]:
      | (string | number | boolean)[]
      | {
          min: string | number;
          max: string | number;
        };
  };
  /** True if the scenario has no `vary`, so that the ranges are the usual ones. */
  varyChosen: boolean;
  /** Whether `best` kept every constraint on fresh seeds. */
  feasible: boolean;
  /** `narrow` is feasible, but another seed may well miss. `unconfirmed` has had no fresh seeds. */
  status: 'confirmed' | 'missed' | 'narrow' | 'unconfirmed';
  /** A value for each varied path: the winner's or, where there is none, the nearest candidate's. */
  best: {
    [key: string]: string | number | boolean;
  };
  figures?: {
    seed: number;
    runs: number;
    objective?: {
      value: number;
      low?: number;
      high?: number;
    };
    /** In the scenario's order. One that the search added is listed only where it has a value. */
    constraints: {
      /** None if too many runs lack the metric. */
      estimate?: {
        value: number;
        low?: number;
        high?: number;
      };
      met: boolean;
      /** The share of the bound's room that is left; negative for a miss. */
      margin: number;
      /** How many single runs are out of bounds. */
      breaking: number;
      metric:
        | 'alerts'
        | 'billed'
        | 'billed_tokens'
        | 'cached_tokens'
        | 'cancelled'
        | 'chunks'
        | 'completed'
        | 'cost'
        | 'cut_at_ms'
        | 'degraded'
        | 'distinct_answers'
        | 'early_retries'
        | 'error_rate'
        | 'excess_errors'
        | 'failed'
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
        | 'rejected'
        | 'repeated_side_effects'
        | 'repeated_steps'
        | 'requests'
        | 'sustained_load'
        | 'timeouts'
        | 'truncated'
        | 'unnoticed_ms'
        | 'wall_ms'
        | 'wasted_tokens';
      unit: 'count' | 'money' | 'ms' | 'share' | 'tokens';
      over: 'mean' | 'median' | 'worst';
      side: 'max' | 'min';
      bound: number;
      class?: string;
      point: {
        [key: string]: string | number | boolean;
      };
      /** True if the scenario does not state it. */
      implied: boolean;
    }[];
    errorRate: number;
    degraded: number;
    /** The class with the highest error rate, if that is above the whole's. */
    worstClass?: {
      name: string;
      errorRate: number;
    };
    /** Whether the horizon cut any run. */
    cut: boolean;
  };
  /** The file's own settings on the same fresh seeds, or why they could not be run. */
  own?: {
    settings: {
      [key: string]: unknown;
    };
    figures?: {
      seed: number;
      runs: number;
      objective?: {
        value: number;
        low?: number;
        high?: number;
      };
      /** In the scenario's order. One that the search added is listed only where it has a value. */
      constraints: {
        /** None if too many runs lack the metric. */
        estimate?: {
          value: number;
          low?: number;
          high?: number;
        };
        met: boolean;
        /** The share of the bound's room that is left; negative for a miss. */
        margin: number;
        /** How many single runs are out of bounds. */
        breaking: number;
        metric:
          | 'alerts'
          | 'billed'
          | 'billed_tokens'
          | 'cached_tokens'
          | 'cancelled'
          | 'chunks'
          | 'completed'
          | 'cost'
          | 'cut_at_ms'
          | 'degraded'
          | 'distinct_answers'
          | 'early_retries'
          | 'error_rate'
          | 'excess_errors'
          | 'failed'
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
          | 'rejected'
          | 'repeated_side_effects'
          | 'repeated_steps'
          | 'requests'
          | 'sustained_load'
          | 'timeouts'
          | 'truncated'
          | 'unnoticed_ms'
          | 'wall_ms'
          | 'wasted_tokens';
        unit: 'count' | 'money' | 'ms' | 'share' | 'tokens';
        over: 'mean' | 'median' | 'worst';
        side: 'max' | 'min';
        bound: number;
        class?: string;
        point: {
          [key: string]: string | number | boolean;
        };
        /** True if the scenario does not state it. */
        implied: boolean;
      }[];
      errorRate: number;
      degraded: number;
      /** The class with the highest error rate, if that is above the whole's. */
      worstClass?: {
        name: string;
        errorRate: number;
      };
      /** Whether the horizon cut any run. */
      cut: boolean;
    };
    setAside?: string;
  };
  /** The objective's change from the file's own settings, run by run. */
  gain?: {
    value: number;
    low?: number;
    high?: number;
  };
  /** The share by which fewer jobs arrive than with the file's own settings, as when users wait longer. */
  fewerJobs?: number;
  /** Jobs that arrive before this are in no figure. */
  warmupMs?: number;
  /** The constraint that the nearest candidate with a better objective broke. */
  binds?: {
    metric:
      | 'alerts'
      | 'billed'
      | 'billed_tokens'
      | 'cached_tokens'
      | 'cancelled'
      | 'chunks'
      | 'completed'
      | 'cost'
      | 'cut_at_ms'
      | 'degraded'
      | 'distinct_answers'
      | 'early_retries'
      | 'error_rate'
      | 'excess_errors'
      | 'failed'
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
      | 'rejected'
      | 'repeated_side_effects'
      | 'repeated_steps'
      | 'requests'
      | 'sustained_load'
      | 'timeouts'
      | 'truncated'
      | 'unnoticed_ms'
      | 'wall_ms'
      | 'wasted_tokens';
    unit: 'count' | 'money' | 'ms' | 'share' | 'tokens';
    over: 'mean' | 'median' | 'worst';
    side: 'max' | 'min';
    bound: number;
    class?: string;
    point: {
      [key: string]: string | number | boolean;
    };
    /** True if the scenario does not state it. */
    implied: boolean;
  };
  leeway: {
    path: string;
    /** The lowest and highest values that were found to hold or, for choices with no order, each that was. */
    holds: (string | number | boolean)[];
    /** Which end of its range the winner lies at, if any. */
    edge?: 'max' | 'min';
  }[];
  /** How many were made, of the `budget`. */
  runs: number;
  budget: number;
  candidates: number;
  /** Those that were tried on fresh seeds before the best, and failed there. */
  overturned: number;
  setAside: {
    settings: {
      [key: string]: string | number | boolean;
    };
    reason: string;
  }[];
};

/** The calls of one client share its gate, limiter, breaker and retry budget. */
export function createClient(options: ClientOptions): (chat: Chat) => Promise<Outcome>;

/** Clients that are given one fleet have one `shared` limiter. */
export function createFleet(): object;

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

/** Searches a scenario's `tune` block, as the command does. No file is kept unless `out` is given. */
export function tune(scenario: string | Scenario, options?: TuneOptions): Promise<TuneResult>;
