import { normal, Streams } from '../../../lib/time/random.ts';

/** Independent requests with lognormal times: a first token with median 500 ms, and 20 ms a token. */
export function requestsOf(count, seed, change = () => ({})) {
  const random = Streams.fromSeed(seed).random();
  return Array.from({ length: count }, (_, index) => {
    const [inputTokens, outputTokens] = [100 + Math.floor(random() * 4000), 20 + Math.floor(random() * 200)];
    const { status = 200, added = 0 } = change({ index, inputTokens, luck: random() });
    const firstTextMs = Math.round(500 * Math.exp(normal(random, 0, 0.6)) + added);
    const latencyMs = Math.round(firstTextMs + (outputTokens - 1) * 20 * Math.exp(normal(random, 0, 0.2)));
    return {
      timeMs: index * 1000,
      job: index,
      attempt: 1,
      status,
      inputTokens,
      outputTokens,
      ...(status === 200 && { firstTextMs, latencyMs }),
    };
  });
}
