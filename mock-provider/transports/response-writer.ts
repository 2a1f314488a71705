import { Answer } from '../answer.ts';
import { contentFor, STAND_IN_TOOL, type TokenText } from '../content.ts';
import {
  type Encoder,
  type FinishReason,
  type Head,
  inDialect,
  type ServerDialect,
} from '../dialects/dialect.ts';
import { DONE } from '../dialects/openai-common.ts';
import type { Generation } from '../generation.ts';
import type { Provider } from '../provider.ts';
import type { Reader } from '../reader.ts';
import { errorRefusal, type Refusal } from '../refusal.ts';
import type { Phrasing } from '../request.ts';
import type { Schedule } from '../schedule.ts';
import { limitHeaders } from '../wire/limit-headers.ts';
import { refusalReply } from '../wire/refusal-reply.ts';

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
/** Unlike the answer, so that it shows if a client takes one for the other. */
const REASONING = new Answer('Let me think this through once more .');

/** Turns the provider's typed events into a dialect's bytes. */
export class ResponseWriter implements Reader {
  readonly patienceMs = 0;
  readonly greets: boolean;
  private schedule!: Schedule;
  private encoder!: Encoder;
  private content!: TokenText;
  private replayed = false;
  private hasOpened = false;
  /** Set for a stream that is ready in full when it opens. One write costs a fraction of several. */
  private gathered: string | undefined;

  constructor(
    private readonly provider: Provider,
    private readonly dialect: ServerDialect,
    private readonly head: Head,
    private readonly sink: Sink,
    private readonly phrasing: Phrasing | undefined,
  ) {
    this.greets = head.request.stream && dialect.greets === true;
  }

  refuse(refusal: Refusal): void {
    const { status, headers, body } = refusalReply(refusal, this.dialect, this.head.id);
    this.sink.whole(status, Object.assign(this.headers('application/json'), headers), JSON.stringify(body));
  }

  open(generation: Generation, replayed: boolean): void {
    this.prepare(generation.schedule);
    this.replayed = replayed;
    if (!this.head.request.stream) return;
    const { clock, settings } = this.provider;
    const isReady = generation.isSound && generation.endsAt <= clock.now();
    if (isReady && !settings.splitBytes && this.schedule.ending !== 'linger') this.gathered = '';
    else this.sink.open(this.headers(EVENT_STREAM));
    this.write(this.encoder.greeting?.() ?? '');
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
      const answer = this.head.request.reply?.(this.head.inputTokens) ?? this.encoder.whole(finishOf(ending));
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
    const { phrasing } = this;
    const choices = this.head.request.choices ?? 1;
    this.schedule = schedule;
    this.content = contentFor(schedule, this.provider.answer, phrasing);
    this.encoder = this.dialect.encoder(this.head, {
      inputTokens,
      cachedTokens,
      cacheWriteTokens,
      reasoningTokens: choices * reasoningTokens,
      outputTokens: choices * (reasoningTokens + tokens),
      reasoning: this.provider.settings.streamReasoning ? REASONING.text(0, reasoningTokens) : '',
      tool: schedule.toolCall && tokens > 0 ? (phrasing?.tool ?? STAND_IN_TOOL).name : undefined,
      content: this.content.text(0, tokens),
      isCut: tokens < schedule.fullTokens,
      stopSequence: schedule.isStopped ? phrasing?.stop?.sequence : undefined,
    });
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
    if (from >= 0) return this.opening() + this.encoder.pieces(this.content.quoted(from, to));
    const { reasoningTokens } = this.schedule;
    const thoughts = REASONING.quoted(reasoningTokens + from, reasoningTokens + Math.min(to, 0));
    return this.encoder.thoughts(thoughts) + this.events(0, to);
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
  return ending === 'empty' || ending === 'linger' || ending === 'cut-call'
    ? 'stop'
    : (ending as FinishReason);
}
