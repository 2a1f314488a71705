// The types that the library names. Each is taken from the schema or the code that acts on it.

import type * as z from 'zod';
import type { ClaimRow, Row } from './engine/results/tables.ts';
import type { ClientOptions } from './lib/client/client.ts';
import type * as Client from './lib/client/outcome.ts';
import type { windowKind } from './lib/limits/rate-window.ts';
import type { tokenCharge } from './lib/limits/token-charge.ts';
import type { duration } from './lib/time/duration.ts';
import type { faultRule } from './mock-provider/faults/rules.ts';
import type { startTestServer } from './mock-provider/http/test-server.ts';
import type { providerSettings } from './mock-provider/settings.ts';
import type { ScenarioResult as Result, runOptions } from './runner/run-scenario.ts';
import type { tuneOptions } from './tools/tune/tune-scenario.ts';

export type { Metric } from './engine/results/metrics.ts';
export type { RowKey } from './engine/results/tables.ts';
export type { Chat, ClientOptions } from './lib/client/client.ts';

/** A number with its unit, such as `250ms`, `1.5s`, `2m` or `1h`. */
export type Duration = z.input<typeof duration>;
export type RateWindow = z.output<typeof windowKind>;
export type TokenCharge = z.output<typeof tokenCharge>;

/** The keys that an arm of a scenario and `createClient` share. An omitted policy is off. */
export type Policies = Omit<ClientOptions, 'baseURL' | 'apiKey' | 'model' | 'fetch'>;
export type RetryOptions = Exclude<NonNullable<Policies['retry']>, unknown[]>;

/** Why a call did not complete. */
export type Cause =
  Exclude<Client.Cause, { type: 'thrown' | 'breaker' }> | { type: 'breaker'; retryAfterMs?: number };
type WithPublicCause<Failure> = Failure extends unknown ? Omit<Failure, 'cause'> & { cause: Cause } : never;
/** `truncated` was cut by `max_tokens`. A `partial` text may be shown, never saved as complete. */
export type Outcome = Client.Success | WithPublicCause<Client.Failure>;

export type Fault = z.input<typeof faultRule>;
export type ProviderSettings = z.input<typeof providerSettings>;
export type Mock = Awaited<ReturnType<typeof startTestServer>>;

/** Keys that have no type here are checked when the scenario runs. */
export interface Scenario {
  provider?: ProviderSettings;
  workload: Record<string, unknown>;
  arms: Record<string, Policies & { provider?: ProviderSettings; [key: string]: unknown }>;
  [key: string]: unknown;
}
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
export type { TuneResult } from './tools/tune/result.ts';
