// One long-lived process as a client: a JSON line goes in for each attempt, and one comes out, in any order.

import * as z from 'zod';
import { formatValue } from '../../../engine/results/format.ts';
import type { Command } from '../../../engine/scenario/client-shape.ts';
import type { CallContext } from '../../../lib/client/call.ts';
import { failure, type Outcome } from '../../../lib/client/outcome.ts';
import { InputError } from '../../../lib/input/errors.ts';
import type { Clock, Timer } from '../../../lib/time/clock.ts';
import type { Script, ScriptedRequest } from '../../../mock-provider/script.ts';
import { DROPS_MESSAGES } from '../client.ts';
import type { Deliveries } from '../deliveries.ts';
import { Child } from './child.ts';

const LONGEST_LINE = 16 * 2 ** 20;
const LONGEST_QUOTE = 120;
const LONGEST_FIRST_LINE = 400;
const PROTOCOL =
  'For each line that it reads, it must write and flush one line of JSON, { "id", "text" } or { "id", "error" }. Logs go to stderr.';

/** A program that writes a fixed record has an empty `error` beside each answer. */
const reply = z.union([
  z.object({ id: z.number(), error: z.union([z.string().min(1), z.looseObject({})]) }),
  z.object({ id: z.number(), text: z.string() }),
  z.object({ id: z.number(), error: z.literal('') }),
]);

/** What the processes of one run have in common. */
export interface CommandRun {
  command: Command;
  directory: string;
  clock: Clock;
  deliveries: Deliveries;
  /** Ends the run. */
  fail(error: unknown): void;
}

interface Held {
  script: Script;
  context: CallContext;
  resolve(outcome: Outcome): void;
}

export class CommandProcess {
  firstLine: string | undefined;
  private readonly child: Child;
  /** Also the attempts that our policies gave up on: the process is not told, and still owes their lines. */
  private readonly held = new Map<number, Held>();
  private lastId = 0;
  private unfinishedLine = '';
  private heardAt = 0;
  private watch: Timer | undefined;
  private status: number | string | undefined;
  private isClosed = false;

  constructor(
    private readonly run: CommandRun,
    env: NodeJS.ProcessEnv,
  ) {
    this.child = new Child(run.command.command.map(String), { cwd: run.directory, env });
    this.child.stdout.on('data', (piece: string) => this.read(piece));
    this.child.ended.then((status) => {
      this.status = status;
      this.read('\n');
      if (status !== 0 || this.held.size > 0) this.exited();
    }, run.fail);
  }

  call(context: CallContext): Promise<Outcome> {
    const { messages, maxTokens, script } = context.request as ScriptedRequest;
    const id = ++this.lastId;
    if (this.held.size === 0) this.heardAt = this.run.clock.now();
    return new Promise((resolve) => {
      this.held.set(id, { script, context, resolve });
      context.stop.listener = (cause) => resolve(failure(cause));
      if (this.status !== undefined) this.exited();
      this.child.stdin.write(`${JSON.stringify({ id, messages, maxTokens })}\n`);
      if (!this.watch) this.checkForHang();
    });
  }

  /** Whether it has written no line at all, although it has either not asked or been answered. */
  get isMute(): boolean {
    const scripts = [...this.held.values()].map(({ script }) => script);
    if (this.lastId === 0 || scripts.length < this.lastId) return false;
    return scripts.every(({ requests }) => requests === 0) || scripts.some((each) => each.deliveredWhole);
  }

  refuseMute(): void {
    if (this.isMute) this.broke(`answered none of its jobs. ${PROTOCOL}`);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.run.clock.cancel(this.watch);
    this.child.kill();
    await this.child.ended.catch(() => {});
  }

  private read(piece: string): void {
    const lines = piece.split('\n');
    lines[0] = this.unfinishedLine + lines[0];
    this.unfinishedLine = lines.pop() as string;
    for (const line of lines) if (line.trim() !== '' && !this.isClosed) this.take(line.trim());
    if (this.unfinishedLine.length <= LONGEST_LINE) return;
    this.unfinishedLine = '';
    this.broke(`printed a line of over ${LONGEST_LINE} characters. ${PROTOCOL}`);
  }

  private take(line: string): void {
    const answer = parse(line);
    const held = answer && this.held.get(answer.id);
    if (!answer || !held) {
      const what = answer ? 'whose id is of no job that it holds' : 'which is not an answer';
      this.broke(`printed ${quote(line)}, ${what}. ${PROTOCOL}`);
      return;
    }
    const { clock, deliveries } = this.run;
    const { script, context, resolve } = held;
    this.held.delete(answer.id);
    this.heardAt = clock.now();
    this.firstLine ??= line.slice(0, LONGEST_FIRST_LINE);
    if (context.stop.cause) return;
    context.stop.listener = undefined;
    if (script.requests === 0 && deliveries.hasUnmarked) this.broke(DROPS_MESSAGES);
    else if ('text' in answer) {
      if (answer.text !== '') context.observer.text?.(answer.text, 1, clock.now());
      deliveries.check(script, answer.text);
      resolve({ kind: 'complete', text: answer.text });
    } else resolve(failure(deliveries.failed(script, answer.error, clock.date())));
  }

  private checkForHang(): void {
    const { clock, command, deliveries } = this.run;
    this.watch = undefined;
    if (this.held.size === 0) return;
    let busyUntil = this.heardAt;
    for (const { script } of this.held.values())
      busyUntil = Math.max(busyUntil, deliveries.waitsUntil(script, clock.now()));
    const dueAt = busyUntil + command.silence;
    if (clock.now() < dueAt) this.watch = clock.at(dueAt, () => this.checkForHang());
    else
      this.broke(
        `has hung: for ${formatValue(command.silence, 'ms')} it has held a job, with no line written and nothing to wait for from the provider. If it means to wait that long, raise the client's silence. ${PROTOCOL}`,
      );
  }

  private exited(): void {
    const how =
      typeof this.status === 'number' ? `exited with status ${this.status}` : `was ended by ${this.status}`;
    this.broke(`${how} before the run was over. It must go on reading jobs until its input ends.`);
  }

  private broke(how: string): void {
    if (this.isClosed) return;
    const said = this.child.lastWords();
    const name = this.run.command.command.join(' ');
    this.run.fail(new InputError(`${name} ${how}${said && ` Its stderr ends: ${quote(said)}`}`));
  }
}

function parse(line: string): z.output<typeof reply> | undefined {
  try {
    return reply.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}
