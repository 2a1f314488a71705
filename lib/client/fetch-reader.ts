import { createParser } from 'eventsource-parser';
import type { Clock, Timer } from '../time/clock.ts';
import type { CallContext } from './call.ts';
import { type ClientDialect, type ParsedPart, signOf } from './dialects/dialect.ts';
import { causeOfError, causeOfRefusal, isStrange } from './dialects/error.ts';
import type { ErrorRule } from './error-rules.ts';
import type { Usage } from './outcome.ts';
import { LINGER_MS, Reply } from './reply.ts';

const LONGEST_EVENT = 16 * 2 ** 20;

/** Reads one response into a reply. */
export class ResponseReader {
  readonly reply: Reply;
  private declined = false;

  constructor(
    private readonly dialect: ClientDialect,
    private readonly context: CallContext,
    private readonly clock: Clock,
    private readonly rules?: readonly ErrorRule[],
  ) {
    this.reply = new Reply(context);
  }

  async read(response: Response): Promise<void> {
    const type = response.headers.get('content-type') ?? '';
    // With a proxy's error page or a lost body, the status and the headers decide.
    if (!response.ok) this.refuse(response, parsed(await response.text().catch(() => '')));
    else if (this.context.request.stream && response.body && !type.includes('json'))
      await this.readStream(response.body.getReader());
    else this.readWhole(response, await response.text());
  }

  private refuse({ status, headers }: Response, body: unknown): void {
    this.reply.error = causeOfRefusal(
      status,
      (name) => headers.get(name),
      body,
      this.clock.date(),
      this.rules,
    );
  }

  private readWhole(response: Response, text: string): void {
    this.take(this.dialect.readBody, text);
    const body = this.reply.text === '' && !this.reply.finish ? parsed(text) : undefined;
    if (isStrange(body)) this.refuse(response, body);
  }

  private async readStream(body: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
    const parser = createParser({
      maxBufferSize: LONGEST_EVENT,
      onEvent: ({ data }) => data !== '' && this.take(this.dialect.readEvent, data),
      onComment: () => this.context.watchdog?.heard('keep-alive'),
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') this.malformed();
      },
    });
    // Cancelled, so that a server that keeps the response open holds no socket of ours.
    const leave = (): Promise<void> => body.cancel().catch(() => undefined);
    const decoder = new TextDecoder();
    let endedInCr = false;
    let linger: Timer | undefined;
    try {
      while (!this.isOver) {
        if (this.reply.finish) linger ??= this.clock.after(LINGER_MS, leave);
        const { done, value } = await body.read();
        if (done) return;
        const text = decoder.decode(value, { stream: true });
        if (text === '') continue;
        // The parser would hold an event back after a final CR, in case an LF follows. It gets that LF early.
        parser.feed(endedInCr && text.startsWith('\n') ? text.slice(1) : text);
        endedInCr = text.endsWith('\r');
        if (endedInCr) parser.feed('\n');
      }
    } finally {
      this.clock.cancel(linger);
      await leave();
    }
  }

  private get isOver(): boolean {
    return this.reply.terminated || this.reply.error !== undefined;
  }

  private take(read: (text: string) => ParsedPart, text: string): void {
    if (this.isOver) return;
    let part: ParsedPart;
    try {
      part = read(text);
    } catch {
      this.malformed();
      return;
    }
    const { reply } = this;
    const { error, reason, usage } = part;
    this.context.watchdog?.heard(signOf(part));
    reply.addText(part.text ?? '', 1, this.clock.now());
    if (part.toolCalls?.length) reply.addToolCalls(part.toolCalls, this.clock.now());
    reply.terminated = part.terminated ?? false;
    this.declined ||= part.declined ?? false;
    if (reason) this.finish(reason);
    if (this.declined && (reply.finish || reply.terminated)) reply.finish = 'filtered';
    if (error) reply.error = causeOfError(error, this.rules);
    if (usage) reply.usage = merged(reply.usage, usage);
  }

  private finish(reason: string): void {
    const finish = this.dialect.finishes.get(reason.toLowerCase());
    if (!finish) this.malformed(`The finish reason "${reason}" is not known to mean a whole answer.`);
    // A later reason can spoil a good one, but never mend a bad one.
    else if ((this.reply.finish ?? 'complete') === 'complete') this.reply.finish = finish;
  }

  private malformed(message = 'The response is not in the format that was asked for.'): void {
    this.reply.error = { type: 'malformed', message };
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A stream gives its counts in several events. */
function merged(earlier: Usage | undefined, latest: Partial<Usage>): Usage {
  const usage: Usage = {
    // A late count of Anthropic's may leave out the cached tokens that the first one had.
    inputTokens: Math.max(latest.inputTokens ?? 0, earlier?.inputTokens ?? 0),
    outputTokens: latest.outputTokens ?? earlier?.outputTokens ?? 0,
  };
  const cachedTokens = latest.cachedTokens ?? earlier?.cachedTokens;
  return cachedTokens ? { ...usage, cachedTokens } : usage;
}
