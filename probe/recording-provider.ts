import { check } from '../lib/input/check.ts';
import type { Clock } from '../lib/time/clock.ts';
import { Streams } from '../lib/time/random.ts';
import type { Exchange, Reader } from '../mock-provider/exchange.ts';
import { Provider, type ProviderRequest } from '../mock-provider/provider.ts';
import { providerSettings } from '../mock-provider/settings.ts';
import type { Case, Evidence, Result } from './case.ts';

/** A client that has sent this many is in a loop, and the case is over. */
const MOST_REQUESTS = 500;
const ANSWER_WORDS = 12;
const LOST_AFTER_MS = 50;

/** The provider of one case, which keeps the evidence. */
export class RecordingProvider extends Provider {
  /** Settles at the deadline, or once the client is plainly in a loop. */
  readonly overdue: Promise<void>;
  private readonly exchanges: Exchange[] = [];
  private giveUp = (): void => {};

  constructor(
    private readonly staged: Case,
    clock: Clock,
    deadlineMs: number,
  ) {
    const streams = Streams.fromSeed(1).for(staged.name);
    const answer = answerFor(staged, streams);
    super(check(providerSettings, { tokenDelay: '10ms', answer, ...staged.provider }), clock, streams);
    this.overdue = new Promise((resolve) => {
      this.giveUp = resolve;
      clock.after(deadlineMs, resolve);
    });
  }

  override handle(request: ProviderRequest, reader: Reader): Exchange {
    const { maxTokens = request.maxTokens, losesFirstAnswer } = this.staged;
    const isLost = losesFirstAnswer && this.exchanges.length === 0;
    // A blocking answer has no headers until it is ready.
    const exchange = super.handle({ ...request, maxTokens, stream: request.stream && !isLost }, reader);
    if (isLost) this.clock.after(LOST_AFTER_MS, () => exchange.closedAt ?? exchange.disconnect());
    if (this.exchanges.push(exchange) === MOST_REQUESTS) this.giveUp();
    return exchange;
  }

  evidence(result: Result): Evidence {
    return {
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
