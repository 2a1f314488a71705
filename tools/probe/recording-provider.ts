import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Clock } from '../../lib/time/clock.ts';
import { Streams } from '../../lib/time/random.ts';
import type { Exchange } from '../../mock-provider/exchange.ts';
import { Provider } from '../../mock-provider/provider.ts';
import type { Reader } from '../../mock-provider/reader.ts';
import type { ProviderRequest } from '../../mock-provider/request.ts';
import { providerSettings } from '../../mock-provider/settings.ts';
import type { CallEnd, Case, CaseRecord } from './case.ts';

/** A client that has sent this many is in a loop, and the case is over. */
const MOST_REQUESTS = 500;
const ANSWER_WORDS = 12;
const LOST_AFTER_MS = 50;

/** The provider of one case, which keeps the evidence. */
export class RecordingProvider extends Provider {
  /** Settles once there is no point in going on: the client is plainly in a loop, or on a route that we lack. */
  readonly hopeless: Promise<void>;
  /** Settles then too, or at the deadline. */
  readonly overdue: Promise<void>;
  private readonly exchanges: Exchange[] = [];
  /** Serves embeddings and counts, so that a case's fault and its evidence concern the answer alone. */
  private readonly bystander: Provider;
  private streamed = false;
  private unknownRoute: string | undefined;
  private giveUp = (): void => {};

  constructor(
    private readonly staged: Case,
    clock: Clock,
    deadlineMs: number,
  ) {
    const streams = Streams.fromSeed(1).for(staged.name);
    const answer = answerFor(staged, streams);
    // Neither vendor's API specifies idempotency keys.
    const settings = { tokenDelay: '10ms', idempotencyKeys: false, answer, ...staged.provider };
    super(check(providerSettings, settings), clock, streams);
    this.bystander = new Provider(check(providerSettings, { embeddingDelay: '1ms' }), clock, streams);
    this.hooks.onUnknownRoute = (message) => {
      this.unknownRoute ??= message;
      this.giveUp();
    };
    this.hooks.answerSize = (nth) => ({
      outputTokens: this.answer.length,
      reasoningTokens: staged.reasoningTokens?.(nth),
    });
    this.hopeless = new Promise((resolve) => {
      this.giveUp = resolve;
    });
    this.overdue = Promise.race([this.hopeless, clock.sleep(deadlineMs)]);
  }

  override handle(request: ProviderRequest, reader: Reader): Exchange {
    if (request.side) return this.bystander.handle(request, reader);
    const { maxTokens = request.maxTokens, losesFirstAnswer } = this.staged;
    this.streamed ||= request.stream;
    const isLost = losesFirstAnswer && this.exchanges.length === 0;
    // A blocking answer has no headers until it is ready.
    const exchange = super.handle({ ...request, maxTokens, stream: request.stream && !isLost }, reader);
    if (isLost) this.clock.after(LOST_AFTER_MS, () => exchange.closedAt ?? exchange.disconnect());
    if (this.exchanges.push(exchange) === MOST_REQUESTS) this.giveUp();
    return exchange;
  }

  /** For a call that has not ended. */
  unended(): CallEnd {
    return { ended: 'never', at: this.clock.now(), isLooping: this.exchanges.length >= MOST_REQUESTS };
  }

  evidence(result: CallEnd): CaseRecord {
    if (this.unknownRoute) throw new InputError(this.unknownRoute);
    return {
      streamed: this.streamed,
      arrivals: this.exchanges.map(({ arrivedAt }) => arrivedAt),
      billed: this.ledger.billed,
      leftOpen: this.exchanges.filter(({ closedAt }) => closedAt === undefined).length,
      answer: this.settings.answer,
      result,
    };
  }
}

/** Only the case about bytes leaves ASCII, so that a command's output encoding cannot fail any other. */
function answerFor({ provider }: Case, streams: Streams): string {
  const random = streams.for('answer').random();
  const letter = (): string => String.fromCharCode(97 + random() * 26);
  const words = Array.from({ length: ANSWER_WORDS }, () => Array.from({ length: 7 }, letter).join(''));
  return [...words, ...(provider?.splitBytes ? ['marée', 'مد', '潮', '🌊'] : [])].join(' ');
}
