import * as z from 'zod';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { duration, positiveDuration } from '../../lib/time/duration.ts';
import type { ClockName } from '../results/tables.ts';

const command = z.strictObject({
  command: z
    .array(z.union([z.string(), z.number()]))
    .min(1)
    .refine(([program]) => program !== '', 'must start with a program')
    .describe("A program and its arguments, run with no shell in this file's folder"),
  startup: duration.default(1000).describe('How long its processes get to start before a run begins'),
  silence: positiveDuration
    .default(30_000)
    .describe('A process that holds a job and does nothing for this long has hung, which ends the run'),
});
export type Command = z.output<typeof command>;

/** The keys of an arm that say whose code makes its calls. */
export const clientShape = {
  client: z
    .union([z.string().min(1), command])
    .default('builtin')
    .describe(
      'builtin, openai, anthropic, ai, openai-python, anthropic-python, litellm, the path of a module relative to this file, or a command',
    ),
  clientOptions: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      "The library's own options, such as maxRetries or router_settings; a module gets them as options",
    ),
  isolate: z
    .boolean()
    .optional()
    .describe(
      'Whether each client has its own copy of the module, as separate processes would; default: true',
    ),
};

type Client = string | Command;

const LOOKS_LIKE_A_PATH = /[/\\]|\.[cm]?[jt]sx?$/i;

export function isModule(client: Client): boolean {
  return typeof client === 'string' && LOOKS_LIKE_A_PATH.test(client);
}

/** Whether it is code from outside, which needs Node. Our own client and our models of libraries do not. */
export function isForeign(client: Client): boolean {
  return client !== 'builtin' && !CLIENT_MODELS.has(client);
}

/** Another process has a clock of its own, which the bench cannot replace. */
export function clocksOf(client: Client): ClockName[] {
  return typeof client === 'string' ? ['virtual', 'real'] : ['real'];
}
