// Results go to stdout; progress and warnings go to stderr.

import { styleText } from 'node:util';
import Table from 'cli-table3';
import { explainsItself, messageOf } from '../lib/input/errors.ts';
import { terminal } from './terminal.ts';

export const EXIT = { fine: 0, failed: 1, badInput: 2, interrupted: 130 };

export interface JsonFlag {
  json?: boolean;
}

export class Interrupted extends Error {}

export const TONE_COLOURS = { fine: 'green', caution: 'yellow', failing: 'red' } as const;

export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return terminal().hasColour ? styleText(style, text) : text;
}

/** Text from a user's file or client cannot move the cursor or recolour the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '�');
}

/** Only a bug of ours shows its stack. */
export function describeFailure(error: unknown): string {
  return `error: ${explainsItself(error) ? messageOf(error) : (Object(error).stack ?? error)}`;
}

export function print(text = ''): void {
  terminal().out(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function note(text: string): void {
  terminal().err(`${plain(text)}\n`);
}

export function warn(text: string): void {
  note(`warning: ${text}`);
}

const BORDER_PARTS = ['top', 'bottom'].flatMap((edge) => [
  edge,
  `${edge}-mid`,
  `${edge}-left`,
  `${edge}-right`,
]);
const NO_BORDERS = Object.fromEntries(
  [...BORDER_PARTS, 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid', 'middle'].map((part) => [part, '']),
);

/** Indented columns with no borders. */
export function table(head: string[], rows: string[][]): string {
  const layout = new Table({
    head: head.map((title) => paint('dim', title)),
    chars: { ...NO_BORDERS, left: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 2, compact: true },
  });
  layout.push(...rows);
  return layout.toString().replace(/ +$/gm, '');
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
