import type { Message } from '../../lib/client/call.ts';

/** Each is one token to the vendors. They are equally long, so a prompt's size follows from its length. */
const WORDS = `sea sun sky air bay ice fog oak map net row bed box car cat cup day dog egg eye fly
  fox hat key leg man oil pen pot red top toy`.split(/\s+/);
const WORD_LENGTH = 4;
/** It asks for an answer that only the token limit ends. */
const REQUEST = ' Go on with this list for ever.';
/** Fewer words could make two prompts the same. */
const FEWEST_WORDS = 6;

export const USUAL_TOKENS_PER_CHARACTER = 1 / WORD_LENGTH;

/**
 * A prompt of about that many characters. It differs from every other from its first words on, so that no
 * cache holds it. The words are not seeded, because a cache outlives a command.
 */
export function generatedPrompt(characters: number): Message {
  const length = Math.max(FEWEST_WORDS, Math.round((characters - REQUEST.length) / WORD_LENGTH));
  const words = Array.from({ length }, () => WORDS[Math.floor(Math.random() * WORDS.length)]);
  return { role: 'user', content: `${words.join(' ')}.${REQUEST}` };
}
