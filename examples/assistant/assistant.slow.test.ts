import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../cli/testing/command.ts';
import { runArm } from '../../runner/clients/testing/arms.ts';

const directory = join(ROOT, 'examples', 'assistant');
const PRICE = { input: 3, output: 15, embedding: 0.1 };
const SIZES = { inputTokens: 100, outputTokens: 13 };
const HANDBOOK = 58 * 200;
/**
 * The characters that follow the job's message, with a line end before each message. A notice has 23, an
 * answer 60, the tool's call 11 and its result 5, and "Check facts: " has 13.
 */
const AFTER = { lookUp: 24, draft: 24 + 12 + 6, review: 1 + 13 + 60, decide: 4 * 61 };

const tokens = (characters) => Math.ceil(characters / 4);

/** The bill for jobs that come one after another. `tools` and `schema` are their lengths as JSON. */
function billByHand(jobs, { like, tools, schema }) {
  const [withTools, withSchema] = [tools + 1 + HANDBOOK + 1, schema + 1 + HANDBOOK + 1];
  const lookUp = 100 + tokens(withTools + AFTER.lookUp);
  const draft = 100 + tokens(withTools + AFTER.draft);
  const review = 100 + tokens(withTools + AFTER.review);
  const decide = 100 + tokens(withSchema + AFTER.decide);
  const input = jobs * (lookUp + draft + 3 * review + decide);
  let [read, written] = [0, 0];
  if (like === 'anthropic') {
    // Only what ends with the marked handbook is kept. The first job writes it twice: behind the tools and the schema.
    written = tokens(withTools - 1) + tokens(withSchema - 1);
    read = jobs * (5 * tokens(withTools - 1) + tokens(withSchema - 1)) - written;
  } else {
    // The draft reads the look-up, and a review reads up to the job's message. Jobs share whole steps of 128 tokens.
    const steps = Math.floor(withTools / 512) + Math.floor(withSchema / 512);
    read = jobs * (lookUp + 3 * (tokens(withTools) + 100)) + (jobs - 1) * 128 * steps;
    written = input - read;
  }
  const embedded = tokens(3 * 23 + 2) + jobs * 100;
  const output = jobs * 6 * 13;
  const atInputPrice = input - read - written + 0.1 * read + 1.25 * written;
  return {
    requests: 1 + 7 * jobs,
    billed_tokens: input + output + embedded,
    cached_tokens: read,
    cost: expect.closeTo((3 * atInputPrice + 15 * output + 0.1 * embedded) / 1e6, 9),
  };
}

describe.each([
  { name: 'openai', like: 'openai', tools: 84, schema: 197 },
  { name: 'anthropic', like: 'anthropic', tools: 55, schema: 145 },
  { name: 'ai', like: 'openai', tools: 71, schema: 197 },
])('the assistant on $name', (sdk) => {
  const arm = { client: `./${sdk.name}.mjs` };
  const provider = {
    like: sdk.like,
    toolCalls: 1,
    tokenDelay: '1ms',
    embeddingDelay: '1ms',
    cache: {},
    price: PRICE,
  };

  test.each(['virtual', 'real'])('has the bill of the arithmetic on the %s clock', async (clock) => {
    const workload = { users: { count: 1, for: '300ms', think: '1ms' }, ...SIZES };
    const result = await runArm(arm, { directory, clock, provider, workload });
    const { jobs } = result;
    expect(jobs).toBeGreaterThan(clock === 'virtual' ? 3 : 0);
    expect(result).toMatchObject({ completed: jobs, false_completions: 0, max_retries: 0, wasted_tokens: 0 });
    expect(result).toMatchObject(billByHand(jobs, sdk));
  });

  test('repeats exactly under faults, and retries no call more often than its package allows', async () => {
    const faults = [{ status: 503, rate: 0.25 }];
    const scenario = { directory, provider: { ...provider, faults }, workload: { herd: 6, ...SIZES } };
    const first = await runArm(arm, scenario);
    expect(first.completed).toBeGreaterThan(0);
    expect([1, 2]).toContain(first.max_retries);
    expect(await runArm(arm, scenario)).toEqual(first);
    expect(await runArm(arm, { ...scenario, run: 2 })).not.toEqual(first);
  });
});

test('an idempotency key does not make its calls collide, nor do they repeat a side effect', async () => {
  const workload = { herd: 2, steps: [{ name: 'answer', sideEffect: true }] };
  const result = await runArm({ client: './openai.mjs', idempotencyKey: true }, { directory, workload });
  expect(result).toMatchObject({ completed: 2, repeated_side_effects: 0 });
});
