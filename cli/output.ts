// Results go to stdout; progress and warnings go to stderr.

import { explainsItself, InputError, messageOf } from '../lib/input/errors.ts';
import type { CommandAnswer, Text } from '../report/answer/answer.ts';
import { toJson } from '../report/answer/json.ts';
import { toMarkdown } from '../report/answer/markdown.ts';
import { terminalText, toTerminal } from '../report/answer/terminal.ts';
import { terminal } from './terminal.ts';

export const EXIT = { fine: 0, failed: 1, badInput: 2, interrupted: 130 };

export interface JsonFlag {
  json?: boolean;
}

export interface FormatFlags extends JsonFlag {
  markdown?: boolean;
}

export class Interrupted extends Error {}

/** Only a bug of ours shows its stack. */
export function describeFailure(error: unknown): string {
  return `error: ${explainsItself(error) ? messageOf(error) : (Object(error).stack ?? error)}`;
}

export function print(text: Text): void {
  terminal().out(`${terminalText(text, terminal().hasColour)}\n`);
}

export function show(answer: CommandAnswer): void {
  terminal().out(`${toTerminal(answer, terminal().hasColour)}\n`);
}

/** Call it before the work starts. */
export function refuseTwoFormats({ json, markdown }: FormatFlags): void {
  if (json && markdown) throw new InputError('choose one of --json and --markdown.');
}

/** Shows an answer as the flags ask. JSON has it under `answer`, beside the command's own `fields`. */
export function deliver(
  answer: CommandAnswer,
  { json, markdown }: FormatFlags,
  fields: object,
  warnedOf: string[] = [],
): void {
  for (const warning of answer.warnings ?? [])
    if (!warnedOf.includes(warning)) warn(warning, answer.fitsScreen);
  if (json) printJson({ ...fields, answer: toJson(answer) });
  else if (markdown) print(toMarkdown(answer));
  else show(answer);
}

export function printJson(value: unknown): void {
  terminal().out(`${JSON.stringify(value, null, 2)}\n`);
}

export function note(text: string): void {
  terminal().err(`${terminalText(text, false)}\n`);
}

export function warn(text: string, fitsScreen = false): void {
  terminal().err(`${toTerminal({ blocks: [[`warning: ${text}`]], fitsScreen }, false)}\n`);
}

/** Aborts with an `Interrupted` at the first Ctrl-C or SIGTERM. A second one ends the process within seconds. */
export function interruption(message = 'Interrupted.'): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    terminal().onSignal(name, () => {
      // npm passes on a Ctrl-C that the terminal has already sent us, so a second signal proves nothing at once.
      if (controller.signal.aborted) setTimeout(() => process.exit(EXIT.interrupted), 3000).unref();
      controller.abort(new Interrupted(message));
    });
  }
  return controller.signal;
}
