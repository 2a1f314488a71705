// The types that the library names. Each is taken from the schema or the code that acts on it.
// A type that is named here is written once in index.d.ts, so name any that would otherwise repeat there.

import type * as z from 'zod';
import type { ClaimRow, Row } from './engine/results/tables.ts';
import type { ScenarioInput } from './engine/scenario/schema.ts';
import type { ClientOptions } from './lib/client/client.ts';
import type * as Client from './lib/client/outcome.ts';
import type { policyShape } from './lib/client/stack.ts';
import type { windowKind } from './lib/limits/rate-window.ts';
import type { tokenCharge } from './lib/limits/token-charge.ts';
import type { duration } from './lib/time/duration.ts';
import type { faultRule } from './mock-provider/faults/rules.ts';
import type { startTestServer } from './mock-provider/http/test-server.ts';
import type { providerSettings } from './mock-provider/settings.ts';
import type { ScenarioResult as Result, runOptions } from './tools/run/run-scenario.ts';
import type { stressOptions } from './tools/stress/stress-scenario.ts';
import type { TuneResult } from './tools/tune/result.ts';
import type { tuneOptions } from './tools/tune/tune-scenario.ts';

export type { Metric } from './engine/results/metrics.ts';
export type { Point } from './engine/results/point.ts';
export type { RowKey } from './engine/results/tables.ts';
export type { Chat } from './lib/client/chat.ts';
export type { ClientOptions } from './lib/client/client.ts';

type Item<List> = Extract<List, unknown[]>[number];
type Entry<Table> = NonNullable<Table>[keyof NonNullable<Table>];

/** A number with its unit, such as `250ms`, `1.5s`, `2m` or `1h`. */
export type Duration = z.input<typeof duration>;
export type RateWindow = z.output<typeof windowKind>;
export type TokenCharge = z.output<typeof tokenCharge>;

/** The keys that an arm of a scenario and `createClient` share. An omitted policy is off. */
export type Policies = Pick<ClientOptions, keyof typeof policyShape | 'stream' | 'maxTokens'>;
export type RetryOptions = Item<Policies['retry']>;
export type HedgeOptions = NonNullable<Policies['hedge']>;
export type GateOptions = NonNullable<Policies['gate']>;
export type BreakerOptions = NonNullable<Policies['breaker']>;
export type LimiterOptions = NonNullable<Policies['limiter']>;
export type TimeoutOptions = NonNullable<Policies['timeout']>;
export type RouteOptions = NonNullable<Entry<Policies['classes']>['route']>;
/** Where a client sends its calls, and in which dialect. */
export type Endpoint = Entry<Extract<ClientOptions, { providers: unknown }>['providers']>;

// Only a wrapped client can throw, and a `switch` over the built-in client's causes must stay exhaustive.
/** Why a call did not complete. */
export type Cause = Exclude<Client.Cause, { type: 'thrown' }>;
/** `truncated` was cut by `max_tokens`. A `partial` text may be shown, never saved as complete. */
export type Outcome = Client.Success | Client.Failure<Cause>;

export type Fault = z.input<typeof faultRule>;
/** Which requests a fault applies to. */
export type FaultScope = Pick<Fault, keyof Fault>;
export type ProviderSettings = z.input<typeof providerSettings>;
/** A duration, or a distribution of them. */
export type Delay = NonNullable<ProviderSettings['tokenDelay']>;
export type MockOptions = NonNullable<Parameters<typeof startTestServer>[1]>;
export type Mock = Awaited<ReturnType<typeof startTestServer>>;

// The schema checks a provider's overrides only once they are merged, so it has no type for them.
export type Arm = Omit<Entry<ScenarioInput['arms']>, 'provider'> & { provider?: ProviderSettings };
export type Scenario = Omit<ScenarioInput, 'arms' | 'providers'> & {
  providers?: Record<string, ProviderSettings & Pick<Entry<ScenarioInput['providers']>, 'dialect'>>;
  arms: Record<string, Arm>;
};
export type Workload = Scenario['workload'];
/** One stream of jobs: a whole workload, or one of its classes. */
export type Flow = Omit<Entry<Workload['classes']>, 'label'>;
/** A number of tokens, or a distribution of them. */
export type TokenCount = NonNullable<Flow['inputTokens']>;
export type Envelope = NonNullable<Arm['envelope']>;
export type Expectation = Item<Scenario['expect']>;
export type TuneBlock = NonNullable<Scenario['tune']>;
/** One text, or one for each language. */
export type LocalText = NonNullable<Arm['label']>;

export type RunOptions = z.input<typeof runOptions>;

/** An empty cell of a table, which means "does not apply", is a missing number. */
export type RunRow = Row<'runs'>;
export type SummaryRow = Row<'summary'>;
export type ComparisonRow = Row<'comparison'>;

export interface ScenarioResult extends Omit<Result, 'expectations' | 'warnings' | 'claims'> {
  expectations: Pick<Result['expectations'][number], 'passed' | 'text'>[];
  warnings: Pick<Result['warnings'][number], 'text'>[];
  claims: (Pick<ClaimRow, 'claim' | 'reason' | 'published' | 'measured' | 'low' | 'high'> & {
    verdict: string;
  })[];
}

export type TuneOptions = z.input<typeof tuneOptions>;
/** The objective and the constraints at one choice of settings. */
export type TuneFigures = NonNullable<TuneResult['figures']>;
export type TuneConstraint = NonNullable<TuneResult['binds']>;
export type Estimate = NonNullable<TuneResult['gain']>;
export type { TuneResult };

export type StressOptions = z.input<typeof stressOptions>;
export type { Margin, StressResult } from './tools/stress/result.ts';
