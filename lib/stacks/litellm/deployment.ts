// One deployment of LiteLLM's Router: its limit of parallel requests, its timeout, and when it cools down.
// The rules are those of router_utils/cooldown_handlers.py.

import type { Call, CallContext, ResponseHead } from '../../client/call.ts';
import { type Cause, causeOf } from '../../client/outcome.ts';
import { parseRetryAfter } from '../../client/retry-after.ts';
import type { Clock } from '../../time/clock.ts';
import { failedWith, HttpClient, type HttpResult } from '../http-client.ts';
import { Slots } from '../slots.ts';
import type { DeploymentOptions, RouterOptions } from './options.ts';

const CONNECTIONS = 500;
const DEFAULT_COOLDOWN_SECONDS = 5;
const DEFAULT_ALLOWED_FAILS = 3;
const MINUTE_SECONDS = 60;
/** A share of failures counts only over this many requests: in a group of several, and in any. */
const FEWEST_REQUESTS = { several: 5, any: 1000 };

/** The status of the exception that LiteLLM raises. */
export function exceptionStatus(cause: Cause, head: ResponseHead | undefined): number {
  if (head) return head.status < 300 ? 422 : head.status;
  return cause.type === 'timeout' ? 408 : 500;
}

/** It reads only `retry-after`, as whole seconds or a date. */
export function retryAfterSeconds(head: ResponseHead | undefined, clock: Clock): number | undefined {
  const text = head?.header('retry-after');
  const ms = text?.includes('.') ? undefined : parseRetryAfter(text, undefined, clock.date());
  return ms === undefined ? undefined : Math.floor(ms / 1000);
}

/** A count in LiteLLM's cache. Its time to live runs from the first write, and later ones do not extend it. */
class ExpiringCount {
  private count = 0;
  private until = Number.NEGATIVE_INFINITY;

  constructor(private readonly clock: Clock) {}

  get value(): number {
    return this.clock.now() < this.until ? this.count : 0;
  }

  increase(seconds: number): void {
    this.count = this.value + 1;
    if (this.count === 1) this.until = this.clock.now() + seconds * 1000;
  }
}

export class Deployment {
  private readonly http: HttpClient;
  private readonly slots: Slots;
  private readonly cooldown: ExpiringCount;
  private readonly allowedFailures: ExpiringCount;
  private readonly failures: ExpiringCount;
  private readonly successes: ExpiringCount;

  constructor(
    readonly params: DeploymentOptions['litellm_params'],
    private readonly options: RouterOptions,
    private readonly isAlone: boolean,
    transport: Call,
    private readonly clock: Clock,
  ) {
    const { max_parallel_requests, rpm, tpm } = params;
    const fromTokens = tpm && Math.max(1, Math.floor((tpm / 1000) * 6));
    const parallel =
      max_parallel_requests ?? rpm ?? fromTokens ?? options.router_settings.default_max_parallel_requests;
    this.slots = new Slots(parallel ?? Number.POSITIVE_INFINITY);
    this.http = new HttpClient(transport, clock, CONNECTIONS);
    this.cooldown = new ExpiringCount(clock);
    this.allowedFailures = new ExpiringCount(clock);
    this.failures = new ExpiringCount(clock);
    this.successes = new ExpiringCount(clock);
  }

  get isCooling(): boolean {
    return this.cooldown.value > 0;
  }

  /** A stream gives its slot back as soon as its headers have come. */
  async send(context: CallContext): Promise<HttpResult> {
    if (!(await this.slots.take(context.stop))) return failedWith(context.stop.cause as Cause);
    const result = await this.http.send(context, this.timeoutSeconds(context.request.stream) * 1000);
    this.slots.release();
    if (result.isOpen) {
      // A stream's error has no status, so it is counted but starts no cooldown. Its timeout is not even counted.
      result.outcome.then((outcome) => {
        const cause = causeOf(outcome);
        if (!cause) this.successes.increase(MINUTE_SECONDS);
        else if (cause.type !== 'timeout' && !context.stop.cause) this.failures.increase(MINUTE_SECONDS);
      });
      return result;
    }
    const cause = causeOf(result.outcome);
    if (!cause) this.successes.increase(MINUTE_SECONDS);
    else if (!context.stop.cause) this.failed(exceptionStatus(cause, result.head), result.head);
    return result;
  }

  private timeoutSeconds(isStream: boolean): number {
    const { params } = this;
    const { router_settings: router, litellm_settings: global } = this.options;
    const forStream = isStream ? (params.stream_timeout ?? router.stream_timeout) : undefined;
    return forStream ?? params.timeout ?? params.request_timeout ?? router.timeout ?? global.request_timeout;
  }

  private failed(status: number, head: ResponseHead | undefined): void {
    const router = this.options.router_settings;
    this.failures.increase(MINUTE_SECONDS);
    const usualSeconds = router.cooldown_time || DEFAULT_COOLDOWN_SECONDS;
    const seconds = this.params.cooldown_time ?? retryAfterSeconds(head, this.clock) ?? usualSeconds;
    const counts = status >= 500 || [401, 404, 408, 429].includes(status);
    if (router.disable_cooldowns || seconds === 0 || !counts) return;

    // The router takes `allowed_fails` for unset whenever it equals the library's own value.
    const unset = this.options.litellm_settings.allowed_fails ?? DEFAULT_ALLOWED_FAILS;
    const allowed = router.allowed_fails ?? unset;
    if (allowed === unset ? this.looksUnhealthy(status) : this.allowedFailures.value >= allowed)
      this.cooldown.increase(seconds);
    else this.allowedFailures.increase(usualSeconds);
  }

  private looksUnhealthy(status: number): boolean {
    const failures = this.failures.value;
    const requests = failures + this.successes.value;
    if (status === 401 || status === 404) return true;
    if (failures === requests && requests >= FEWEST_REQUESTS.any) return true;
    if (this.isAlone) return false;
    return status === 429 || (failures > requests / 2 && requests >= FEWEST_REQUESTS.several);
  }
}
