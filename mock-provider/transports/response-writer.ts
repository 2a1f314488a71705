import type { AnswerSummary, Head, ServerDialect, TokenFrame } from '../dialects/dialect.ts';
import type { Reader } from '../exchange.ts';
import type { Generation } from '../generation.ts';
import type { Provider } from '../provider.ts';
import type { Refusal } from '../refusal.ts';

export type Headers = Record<string, string>;

/** Where the bytes of one response go. */
export interface Sink {
  /** A response with a body of known length. */
  whole(status: number, headers: Headers, body: string): void;
  open(headers: Headers): void;
  write(piece: string | Uint8Array): void;
  end(): void;
  /** Writes `last` and destroys the connection at once. */
  reset(last: string): void;
}

const EVENT_STREAM = 'text/event-stream; charset=utf-8';
const LINE_ENDS = { lf: '\n', crlf: '\r\n', cr: '\r' };

/** Turns the provider's typed events into a dialect's bytes. */
export class ResponseWriter implements Reader {
  readonly patienceMs = 0;
  private generation: Generation | undefined;
  private replayed = false;
  private hasOpened = false;
  private frame: TokenFrame | undefined;
  /** Set for a stream that is ready in full when it opens. One write costs a fraction of several. */
  private gathered: string | undefined;

  constructor(
    private readonly provider: Provider,
    private readonly dialect: ServerDialect,
    private readonly head: Head,
    private readonly sink: Sink,
  ) {}

  refuse(refusal: Refusal): void {
    const headers = this.headers('application/json');
    if (refusal.retryAfter) headers['retry-after'] = refusal.retryAfter;
    if (refusal.retryAfterMs) headers['retry-after-ms'] = refusal.retryAfterMs;
    this.sink.whole(refusal.status, headers, JSON.stringify(this.dialect.error(refusal, this.head.id)));
  }

  open(generation: Generation, replayed: boolean): void {
    this.generation = generation;
    this.replayed = replayed;
    if (!this.head.request.stream) return;
    const { clock, settings } = this.provider;
    if (generation.isSound && generation.endsAt <= clock.now() && !settings.splitBytes) this.gathered = '';
    else this.sink.open(this.headers(EVENT_STREAM));
  }

  tokens(from: number, to: number): void {
    if (this.head.request.stream) this.write(this.events(from, to));
  }

  keepAlive(): void {
    this.write(this.dialect.keepAlive);
  }

  end(): void {
    const { dialect, head } = this;
    const { ending, inputTokens, tokens } = (this.generation as Generation).schedule;
    const result: AnswerSummary = { inputTokens, outputTokens: tokens, cut: ending === 'length' };
    if (!head.request.stream) {
      const answer = dialect.answer(head, this.provider.answer.text(0, tokens), result);
      this.sink.whole(200, this.headers('application/json'), JSON.stringify(answer));
      return;
    }
    if (ending === 'error') this.write(dialect.overloadEvent(head.id));
    else if (ending === 'garble') this.write(dialect.garbledEvent);
    else if (ending === 'done') this.write(dialect.terminator);
    else if (ending !== 'close')
      this.write(this.opening() + dialect.closing(head, result) + dialect.terminator);
    if (this.gathered === undefined) this.sink.end();
    else this.sink.whole(200, this.headers(EVENT_STREAM), this.gathered);
  }

  reset(from: number, to: number): void {
    this.sink.reset(this.framed(this.events(from, to)));
  }

  private headers(type: string): Headers {
    const { provider, dialect } = this;
    const headers: Headers = { 'content-type': type, [dialect.requestIdHeader]: `req_${this.head.id}` };
    for (const name of ['requests', 'tokens'] as const) {
      const window = provider.admission[name];
      if (window)
        Object.assign(
          headers,
          dialect.limitHeaders(name, window, provider.clock.now(), provider.clock.date()),
        );
    }
    if (this.replayed) headers['idempotent-replayed'] = 'true';
    return headers;
  }

  private opening(): string {
    if (this.hasOpened) return '';
    this.hasOpened = true;
    return this.dialect.opening(this.head, (this.generation as Generation).schedule.inputTokens);
  }

  private events(from: number, to: number): string {
    if (from >= to) return '';
    this.frame ??= this.dialect.tokenFrame(this.head);
    const { before, after } = this.frame;
    return this.opening() + before + this.provider.answer.quoted(from, to).join(after + before) + after;
  }

  private framed(events: string): string {
    const { lineEnding } = this.provider.settings;
    return lineEnding === 'lf' ? events : events.replaceAll('\n', LINE_ENDS[lineEnding]);
  }

  private write(events: string): void {
    if (events === '') return;
    const { splitBytes } = this.provider.settings;
    const text = this.framed(events);
    if (this.gathered !== undefined) this.gathered += text;
    else if (!splitBytes) this.sink.write(text);
    else {
      const bytes = new TextEncoder().encode(text);
      for (let start = 0; start < bytes.length; start += splitBytes) {
        this.sink.write(bytes.subarray(start, start + splitBytes));
      }
    }
  }
}
