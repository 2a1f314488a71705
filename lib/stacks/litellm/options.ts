// The parts of LiteLLM's config.yaml that the model follows, under their own names. Times are in seconds.

import * as z from 'zod';
import { retries, seconds, settings, timeoutSeconds, wrongType } from '../settings.ts';

const MOST_DEPLOYMENTS = 1000;
const MOST_FALLBACKS = 10;

/** Each word is a pattern for a whole name. */
function anyOf(words: string): RegExp {
  return new RegExp(`^(${words.trim().split(/\s+/).join('|')})$`);
}

const groups = z.array(z.string()).max(100);
const fallbacks = z
  .array(z.record(z.string(), groups).refine((each) => Object.keys(each).length === 1, 'takes one group'))
  .max(MOST_DEPLOYMENTS);
const parallel = z.int().min(1);

const deployment = settings(
  {
    model_name: z.string().min(1),
    litellm_params: settings(
      {
        weight: z.number().min(0).optional(),
        rpm: z.int().min(1).optional(),
        tpm: z.int().min(1).optional(),
        max_parallel_requests: parallel.optional(),
        timeout: timeoutSeconds.optional(),
        request_timeout: timeoutSeconds.optional(),
        stream_timeout: timeoutSeconds.optional(),
        cooldown_time: seconds.optional(),
      },
      // `order` and `tags` act only under router settings that are refused.
      anyOf(`model base_model model_id custom_llm_provider api_.+ base_url organization project region_name
        (aws|azure|vertex|watsonx)_.+ tenant_id client_(id|secret) litellm_credential_name (extra_)?headers
        ssl_verify .+_cost_.+ temperature top_[pk] seed (additional_)?drop_params order tags`),
    ).prefault({}),
    model_info: settings({ id: z.union([z.string(), z.int()]).optional() }, /./).prefault({}),
  },
  /^$/,
);

/** These may stand in either block. */
const common = {
  num_retries: retries.optional(),
  allowed_fails: z.int().min(0).optional(),
  fallbacks: fallbacks.optional(),
  default_fallbacks: groups.optional(),
  context_window_fallbacks: fallbacks.optional(),
  max_fallbacks: z.int().min(0).max(MOST_FALLBACKS).optional(),
};

export const routerOptions = settings(
  {
    model_list: z
      .array(deployment, { error: ({ input }) => wrongType('a list', input) })
      .min(1)
      .max(MOST_DEPLOYMENTS),
    router_settings: settings(
      {
        ...common,
        retry_after: seconds.default(0),
        cooldown_time: seconds.optional(),
        disable_cooldowns: z.boolean().default(false),
        timeout: timeoutSeconds.optional(),
        stream_timeout: timeoutSeconds.optional(),
        default_max_parallel_requests: parallel.optional(),
        routing_strategy: z.literal('simple-shuffle', 'only simple-shuffle is modelled').optional(),
      },
      // Redis shares the state of several routers, for which one client stands.
      anyOf('redis_.+ set_verbose debug_level alerting_config client_ttl ignore_invalid_deployments'),
    ).prefault({}),
    litellm_settings: settings(
      { ...common, request_timeout: timeoutSeconds.default(6000) },
      anyOf(`(success_|failure_|service_)?callbacks? (drop|modify)_params set_verbose json_logs telemetry
        turn_off_message_logging redact_.+ langfuse_.+ ssl_.+ force_ipv4 cache_params`),
    ).prefault({}),
    // Of the proxy's own settings, only its limits bear on a call.
    general_settings: settings({}, /^(?!(global_)?max_parallel_requests$)/).prefault({}),
  },
  anyOf('environment_variables credential_list callback_settings'),
);
export type RouterOptions = z.output<typeof routerOptions>;
export type DeploymentOptions = RouterOptions['model_list'][number];
