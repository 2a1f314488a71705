import type { Premise } from '../../engine/results/premise.ts';
import type { Wording } from '../wording/wording.ts';
import { type Block, type CommandAnswer, styled } from './answer.ts';

type RestsOn = NonNullable<CommandAnswer['restsOn']>;

/** The misses come first, and what several scenarios share is said once. */
export function wordPremises(words: Wording, premises: Premise[] = []): RestsOn {
  const worded = premises.map(({ text, miss = false }) => ({ text: words.local(text), miss }));
  return [...new Map(worded.map((each) => [each.text, each])).values()].sort(
    (a, b) => Number(b.miss) - Number(a.miss),
  );
}

/** A miss says so in a word, since colour may be off. */
export function restsOnBlock(words: Wording, restsOn: RestsOn = []): Block {
  const items = restsOn.map(({ text, miss }) =>
    miss ? styled('caution', words.say('rests-on.miss', { text })) : text,
  );
  return items.length > 0 ? [{ heading: words.say('rests-on') }, { items }] : [];
}
