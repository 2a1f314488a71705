// A model of LiteLLM's `Router.acompletion` (router.py): retries within a group, then fallbacks to others.

import type { Call, CallContext, ResponseHead, Upstream } from '../../client/call.ts';
import { type Cause, causeOf, type Outcome } from '../../client/outcome.ts';
import { sleep } from '../../client/stop.ts';
import type { Clock } from '../../time/clock.ts';
import type { Random } from '../../time/random.ts';
import { failedWith, type HttpResult, isRetriedStatus } from '../http-client.ts';
import { Deployment, exceptionStatus, retryAfterSeconds } from './deployment.ts';
import { fallbacksFor, firstGroup, providerIndex, reachableGroups } from './groups.ts';
import type { RouterOptions } from './options.ts';

const DEFAULT_RETRIES = 2;
const DEFAULT_MAX_FALLBACKS = 5;
const FIRST_BACKOFF_SECONDS = 0.5;
const LONGEST_BACKOFF_SECONDS = 8;
const LONGEST_RETRY_AFTER_SECONDS = 60;
const JITTER_SECONDS = 0.75;
const OVER_CONTEXT = /context (length|window|limit)|prompt is too long/i;
const NO_DEPLOYMENT: Cause = { type: 'thrown', message: 'No deployment is available.' };

export function litellmRouter(upstreams: readonly Upstream[], options: RouterOptions, clock: Clock): Call {
  const router = new Router(upstreams, options, clock);
  return async (context) => (await router.call(context, firstGroup(options), 0)).outcome;
}

class Router {
  private readonly groups = new Map<string, Deployment[]>();
  private readonly retries: number;
  private readonly maxFallbacks: number;

  constructor(
    upstreams: readonly Upstream[],
    private readonly options: RouterOptions,
    private readonly clock: Clock,
  ) {
    const { model_list, router_settings: router, litellm_settings: global } = options;
    // The library's own `num_retries` rides on every exception, and so overrules the router's, unless it is 0.
    this.retries = global.num_retries || (router.num_retries ?? global.num_retries ?? DEFAULT_RETRIES);
    this.maxFallbacks = router.max_fallbacks ?? global.max_fallbacks ?? DEFAULT_MAX_FALLBACKS;
    const names = upstreams.map(({ name }) => name);
    for (const group of reachableGroups(options)) {
      const members = [...model_list.entries()].filter(([, { model_name }]) => model_name === group);
      const deployments = members.map(([position, each]) => {
        const { transport } = upstreams[providerIndex(each, position, names)] as Upstream;
        return new Deployment(each.litellm_params, options, members.length === 1, transport, clock);
      });
      this.groups.set(group, deployments);
    }
  }

  /** `depth` counts the fallbacks made so far. */
  async call(context: CallContext, group: string, depth: number): Promise<HttpResult> {
    const result = await this.withRetries(context, this.groups.get(group) as Deployment[]);
    if (!result.isOpen) return this.fallBack(context, group, depth, result);
    const outcome = result.outcome.then(async (ended) =>
      streamFallsBack(ended)
        ? (await this.fallBack(context, group, depth, { isOpen: false, outcome: ended })).outcome
        : ended,
    );
    return { isOpen: true, outcome };
  }

  /** Each fallback has retries and fallbacks of its own. If all fail, the first group's error is raised. */
  private async fallBack(
    context: CallContext,
    group: string,
    depth: number,
    result: HttpResult & { isOpen: false },
  ): Promise<HttpResult> {
    const cause = causeOf(result.outcome);
    if (!cause || context.stop.cause || depth >= this.maxFallbacks) return result;
    const isOverContext = cause.type === 'status' && cause.status === 400 && OVER_CONTEXT.test(cause.message);
    const special = isOverContext ? fallbacksFor(group, 'context_window_fallbacks', this.options) : undefined;
    const others = special ?? fallbacksFor(group, 'fallbacks', this.options) ?? [];
    for (const [index, other] of others.filter((each) => each !== group).entries()) {
      const next = await this.call(context, other, depth + index + 1);
      if (next.isOpen || !causeOf(next.outcome) || context.stop.cause) return next;
    }
    return result;
  }

  private async withRetries(context: CallContext, group: Deployment[]): Promise<HttpResult> {
    const { stop, random } = context;
    for (let retried = 0; ; retried++) {
      const deployment = shuffle(group, random);
      if (!deployment) return failedWith(NO_DEPLOYMENT);
      const result = await deployment.send(context);
      if (result.isOpen) return result;
      const cause = causeOf(result.outcome);
      if (!cause || stop.cause || this.retries === 0) return result;
      if (!shouldRetry(exceptionStatus(cause, result.head), group)) return result;
      // Only a lone deployment is waited for, and that also after the last retry.
      if (group.length === 1)
        await sleep(this.clock, this.waitSeconds(result.head, retried, random) * 1000, stop);
      if (stop.cause) return failedWith(stop.cause);
      if (retried === this.retries) return result;
    }
  }

  private waitSeconds(head: ResponseHead | undefined, retried: number, random: Random): number {
    const asked = retryAfterSeconds(head, this.clock);
    const backoff = Math.max(FIRST_BACKOFF_SECONDS * 2 ** retried, this.options.router_settings.retry_after);
    const wait =
      asked && asked <= LONGEST_RETRY_AFTER_SECONDS ? asked : Math.min(backoff, LONGEST_BACKOFF_SECONDS);
    return wait + JITTER_SECONDS * random();
  }
}

/** The strategy `simple-shuffle`. The first healthy deployment decides which setting gives the weights. */
function shuffle(group: Deployment[], random: Random): Deployment | undefined {
  const healthy = group.filter(({ isCooling }) => !isCooling);
  const key = (['weight', 'rpm', 'tpm'] as const).find((each) => healthy[0]?.params[each] !== undefined);
  const weigh = ({ params }: Deployment): number => (key ? (params[key] ?? 0) : 1);
  let left = random() * healthy.reduce((total, each) => total + weigh(each), 0);
  return healthy.find((each) => {
    left -= weigh(each);
    return left < 0;
  });
}

function shouldRetry(status: number, group: Deployment[]): boolean {
  if (group.every(({ isCooling }) => isCooling)) return false;
  return status === 401 ? group.length > 1 : status === 403 || isRetriedStatus(status);
}

/** A stream that breaks is never retried. It falls back, unless it timed out or the request was at fault. */
function streamFallsBack(outcome: Outcome): boolean {
  const cause = causeOf(outcome);
  if (!cause || cause.type === 'timeout') return false;
  return cause.type !== 'status' || cause.status === 429 || cause.status >= 500;
}
