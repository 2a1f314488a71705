import {
  type Encoder,
  type FinishReason,
  type Head,
  inDialect,
  type ServerDialect,
} from '../dialects/dialect.ts';
import { DONE } from '../dialects/openai-common.ts';
import { toolArguments } from '../dialects/tool-arguments.ts';
import type { Generation } from '../generation.ts';
import type { Provider } from '../provider.ts';
import type { Reader } from '../reader.ts';
import { errorRefusal, type Refusal } from '../refusal.ts';
import type { Schedule } from '../schedule.ts';
import { limitHeaders } from '../wire/limit-headers.ts';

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
const RETRY_INFO = 'type.googleapis.com/google.rpc.RetryInfo';

/** Turns the provider's typed events into a dialect's bytes. */
export class ResponseWriter implements Reader {
  readonly patienceMs = 0;
  private schedule!: Schedule;
  private encoder!: Encoder;
  /** The arguments of a tool call, as they would be if it were finished. */
  private toolJson: string | undefined;
  private replayed = false;
  private hasOpened = false;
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
    if (refusal.shouldRetry !== undefined) headers['x-should-retry'] = String(refusal.shouldRetry);
    const worded = inDialect(refusal, this.dialect);
    const body = this.dialect.error(worded, this.head.id);
    // As a server that passes Google's errors on names the wait.
    if (refusal.retryDelay) body.error.details = [{ '@type': RETRY_INFO, retryDelay: refusal.retryDelay }];
    this.sink.whole(worded.status, headers, JSON.stringify(body));
  }

  open(generation: Generation, replayed: boolean): void {
    this.prepare(generation.schedule);
    this.replayed = replayed;
    if (!this.head.request.stream) return;
    const { clock, settings } = this.provider;
    const isReady = generation.isSound && generation.endsAt <= clock.now();
    if (isReady && !settings.splitBytes && this.schedule.ending !== 'linger') this.gathered = '';
    else this.sink.open(this.headers(EVENT_STREAM));
  }

  tokens(from: number, to: number): void {
    if (this.head.request.stream) this.write(this.events(from, to));
  }

  keepAlive(): void {
    this.write(this.dialect.keepAlive);
  }

  end(): void {
    const { ending } = this.schedule;
    if (!this.head.request.stream) {
      const answer = this.encoder.whole(finishOf(ending));
      this.sink.whole(200, this.headers('application/json'), JSON.stringify(answer));
      return;
    }
    this.write(this.lastEvents());
    if (this.gathered !== undefined) this.sink.whole(200, this.headers(EVENT_STREAM), this.gathered);
    else if (ending !== 'linger') this.sink.end();
  }

  reset(from: number, to: number): void {
    this.sink.reset(this.framed(this.events(from, to)));
  }

  private prepare(schedule: Schedule): void {
    const { inputTokens, cachedTokens, cacheWriteTokens, reasoningTokens, tokens } = schedule;
    const tool = schedule.toolCall && tokens > 0 ? this.head.request.tools : undefined;
    const text = this.provider.answer.text(0, tokens);
    this.schedule = schedule;
    this.toolJson = tool && toolArguments(tool.parameters, text);
    this.encoder = this.dialect.encoder(this.head, {
      inputTokens,
      cachedTokens,
      cacheWriteTokens,
      reasoningTokens,
      outputTokens: reasoningTokens + tokens,
      tool: tool?.name,
      content: this.toolJson?.slice(0, this.toolOffset(this.toolJson, tokens)) ?? text,
    });
  }

  /** The arguments are spread evenly over the tokens. A call that is cut short lacks their end. */
  private toolOffset({ length }: string, token: number): number {
    const { tokens, ending } = this.schedule;
    return Math.floor((length * token) / (finishOf(ending) === 'stop' ? tokens : tokens + 1));
  }

  private lastEvents(): string {
    const { dialect, encoder } = this;
    const { ending, errorStatus } = this.schedule;
    if (ending === 'close') return '';
    if (ending === 'error') return encoder.error(inDialect(errorRefusal(errorStatus), dialect));
    if (ending === 'garble') return dialect.garbledEvent;
    if (ending === 'done') return dialect.terminator || DONE;
    return (
      this.opening() + encoder.closing(finishOf(ending)) + (ending === 'linger' ? '' : dialect.terminator)
    );
  }

  private headers(type: string): Headers {
    const { provider, dialect } = this;
    const headers = limitHeaders(provider, dialect);
    headers['content-type'] = type;
    headers[dialect.requestIdHeader] = `req_${this.head.id}`;
    if (this.replayed) headers['idempotent-replayed'] = 'true';
    return headers;
  }

  private opening(): string {
    if (this.hasOpened) return '';
    this.hasOpened = true;
    return this.encoder.opening();
  }

  private events(from: number, to: number): string {
    if (from >= to) return '';
    const json = this.toolJson;
    const quoted =
      json === undefined
        ? this.provider.answer.quoted(from, to)
        : Array.from({ length: to - from }, (_, index) =>
            JSON.stringify(
              json.slice(this.toolOffset(json, from + index), this.toolOffset(json, from + index + 1)),
            ),
          );
    return this.opening() + this.encoder.pieces(quoted);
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

/** Of an ending that has a finish reason. */
function finishOf(ending: Schedule['ending']): FinishReason {
  return ending === 'empty' || ending === 'linger' ? 'stop' : (ending as FinishReason);
}
