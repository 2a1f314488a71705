// The one schema of a scenario. Each part is defined beside the code that acts on it.

import * as z from 'zod';
import { errorRule, MOST_ERROR_RULES } from '../../lib/client/error-rules.ts';
import { wireShape } from '../../lib/client/fetch-transport.ts';
import { policyShape } from '../../lib/client/stack.ts';
import { duration, positiveDuration } from '../../lib/time/duration.ts';
import { providerKeys } from '../../mock-provider/settings.ts';
import { networkSettings } from '../../mock-provider/transports/network.ts';
import { envelopeOptions } from '../envelope/envelope.ts';
import { claim } from '../results/claim.ts';
import { figure } from '../results/figure.ts';
import { inLanguages, localText } from '../results/local-text.ts';
import { experimentName } from '../results/manifest.ts';
import { sweptValue } from '../results/point.ts';
import { clientShape } from './client-shape.ts';
import { controls } from './controls.ts';
import { expectation } from './expectation.ts';
import { LIMITS } from './limits.ts';
import { label } from './names.ts';
import { providerOverrides, providers } from './providers.ts';
import { statedPremise } from './stated-premise.ts';
import { surviveBlock } from './survive.ts';
import { tuneBlock } from './tune.ts';
import { workload } from './workload.ts';

const arm = z.strictObject({
  label: localText.optional().describe('Its name in figures and on the page'),
  ...clientShape,
  stream: z.boolean().default(true).describe('`false` makes a blocking call'),
  maxTokens: z
    .int()
    .min(1)
    .optional()
    .describe(
      'The most output tokens to ask for; default: none, or 8192 for `anthropic`, which requires one',
    ),
  cancelAfter: positiveDuration
    .optional()
    .describe('The user cancels each job this long after it arrived, and nothing retries it'),
  ...policyShape,
  ...wireShape,
  errors: z
    .array(errorRule.safeExtend({ provider: label.optional().describe('Only for this provider') }))
    .max(MOST_ERROR_RULES)
    .optional()
    .describe("Your own rules for the providers' errors. The first that fits decides"),
  envelope: envelopeOptions.optional().describe('What becomes of refused work, for every class'),
  envelopes: z
    .record(label, envelopeOptions)
    .optional()
    .describe('An envelope for each named class, which takes precedence'),
  provider: providerOverrides
    .optional()
    .describe('Overrides keys of every provider for this arm, swept ones included. A list is replaced whole'),
  clients: z
    .int()
    .min(1)
    .max(LIMITS.clients)
    .optional()
    .describe("Takes the place of the workload's `clients`"),
});
export type Arm = z.output<typeof arm>;

export const scenarioSchema = z.strictObject({
  $schema: z.string().optional().describe('For editors'),
  name: experimentName
    .optional()
    .describe(
      "Names the results subfolder, so it has no leading dot and no character that Windows forbids; default: the file's name",
    ),
  question: inLanguages(z.string().max(500))
    .optional()
    .describe('Heads the results. Like a label, it can be `{ en, ar }`'),
  runs: z
    .int()
    .min(1)
    .max(LIMITS.runs)
    .default(30)
    .describe('How often each arm is run at each sweep point. Under 5, no difference can be detected'),
  seed: z
    .int()
    .min(0)
    .default(1)
    .describe('Run N of every arm meets the same arrivals, token counts and faults'),
  horizon: positiveDuration
    .optional()
    .describe(
      'A run stops here. Open jobs count as `pending`, and those yet to arrive not at all; default: 24h after the last arrival',
    ),
  warmup: duration
    .optional()
    .describe('Jobs that arrive before this are run, but counted only in warmup_jobs and warmup_errors'),
  slo: z
    .strictObject({ latency: positiveDuration.optional(), firstText: positiveDuration.optional() })
    .refine(({ latency, firstText }) => latency ?? firstText, 'needs latency, firstText or both')
    .optional()
    .describe(
      'How soon a job must complete (`latency`), and show its first text (`firstText`), to count as `goodput`',
    ),
  service: z
    .enum(['chat', 'versioned-row'])
    .default('chat')
    .describe(
      'What the jobs call: `chat`, or the `versioned-row` of the aws-backoff experiment, which has no provider',
    ),
  provider: providerKeys.prefault({}),
  providers: providers.optional(),
  network: networkSettings.prefault({}).describe('Virtual clock only'),
  workload,
  crashes: z
    .array(z.strictObject({ at: duration, for: duration.default(0).describe('Until it restarts') }))
    .max(100)
    .default([])
    .describe('When the worker crashes. Only what an envelope preserves survives'),
  arms: z
    .record(label, arm)
    .refine((arms) => Object.keys(arms).length > 0, 'needs at least one arm')
    .refine((arms) => Object.keys(arms).length <= LIMITS.arms, `takes at most ${LIMITS.arms} arms`)
    .describe('An omitted part is off, so {} is one bare attempt'),
  baseline: label.optional().describe('The arm that the others are compared with; default: the first'),
  sweep: z
    .record(z.string(), z.array(sweptValue).min(1))
    .default({})
    .describe('A list of values for each dotted path. Every combination is run'),
  expect: z
    .array(expectation)
    .max(1000)
    .default([])
    .describe('Bounds on the median, mean or worst of the runs'),
  survive: surviveBlock.optional(),
  tune: tuneBlock.optional(),
  controls,
  virtualOnly: inLanguages(z.string())
    .optional()
    .describe('Why this scenario has no meaning on the real clock'),
  claims: z.array(claim).max(1000).default([]),
  caveat: inLanguages(z.string()).optional().describe("Added to the reason of every claim's verdict"),
  fitted: z.array(z.string()).optional().describe('Paths whose values were chosen to fit the claims'),
  restsOn: z
    .array(statedPremise)
    .max(100)
    .optional()
    .describe('What the figures rest on. Every answer about this scenario says it'),
  figures: z
    .array(figure)
    .max(20)
    .default([])
    .describe('Default: the usual ones for a scenario of this shape'),
});

export type Scenario = z.output<typeof scenarioSchema>;
/** As it is written: durations are text. */
export type ScenarioInput = Omit<z.input<typeof scenarioSchema>, 'provider'> & {
  provider?: z.input<typeof providerKeys>;
};
