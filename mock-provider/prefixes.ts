// The prefixes that a request may read from the prompt cache, and those that it leaves there.
//
//   what the client puts first │ shared prefix · conversation · the job's own │ what the client adds
//         known by its text    │     the job's message: known by its script   │   known by its text

import { estimatedTokens } from '../lib/limits/token-charge.ts';
import type { PromptLayout, ProviderRequest } from './request.ts';
import type { Prefix, Script } from './script.ts';
import { fingerprint } from './wire/fingerprint.ts';

/** Text is matched in steps of 128 tokens, as OpenAI matches it. */
const STEP_CHARACTERS = 512;

/** Each list has the shortest first. */
export interface CacheUse {
  reads: Prefix[];
  writes: Prefix[];
}

/** A prefix that ends `at` this place in the text: at a step, at a boundary, or inside the job's message. */
interface Cut extends Prefix {
  at: number;
  kind: 'step' | 'boundary' | 'inside';
}

export function cacheUseFor({ script, inputTokens, prompt }: ProviderRequest): CacheUse {
  if (!prompt) {
    const prefixes = script?.prefixes(inputTokens) ?? [];
    return { reads: prefixes, writes: prefixes };
  }
  // A request that names a previous response does not repeat its text, so it reads the job's latest prompt.
  const latest = script ? [{ key: `latest ${script.id}`, tokens: inputTokens }] : [];
  const { text, breakpoints, isFollowUp } = prompt;
  if (isFollowUp && !breakpoints) return { reads: latest, writes: latest };

  const cuts = cutsIn(prompt, script, inputTokens);
  if (breakpoints) {
    const reads = cuts.filter(({ at, kind }) => kind !== 'step' && at <= Math.max(...breakpoints));
    return { reads, writes: reads.filter(({ at, kind }) => kind === 'inside' || breakpoints.includes(at)) };
  }
  const isKept = ({ at, kind }: Cut): boolean =>
    kind !== 'boundary' || at === prompt.message?.to || (at === text.length && script !== undefined);
  return { reads: cuts, writes: [...cuts.filter(isKept), ...latest] };
}

/** Each key stands for all that comes before it, so that no prompt is kept. */
function cutsIn(prompt: PromptLayout, script: Script | undefined, inputTokens: number): Cut[] {
  const { text, ends, breakpoints = [], message } = prompt;
  const boundaries = [...new Set([...ends, ...breakpoints])].sort((a, b) => a - b);
  const cuts: Cut[] = [];
  let key = '';

  function cutText(from: number, to: number, tokensAt: (at: number) => number): void {
    let start = from;
    for (const end of boundaries.filter((at) => at > from && at < to).concat(to > from ? to : [])) {
      for (; start + STEP_CHARACTERS <= end; start += STEP_CHARACTERS) {
        const at = start + STEP_CHARACTERS;
        key = fingerprint(key + text.slice(start, at));
        cuts.push({ key, tokens: tokensAt(at), at, kind: 'step' });
      }
      const tokens = end === text.length ? inputTokens : tokensAt(end);
      cuts.push({ key: fingerprint(key + text.slice(start, end)), tokens, at: end, kind: 'boundary' });
    }
  }

  cutText(0, message?.from ?? text.length, estimatedTokens);
  if (!script || !message) return cuts;
  const { from, to } = message;
  const before = cuts.at(-1)?.key ?? '';
  const parts = script.prefixes(script.inputTokens);
  for (const part of parts) {
    const kind = part === parts.at(-1) ? 'boundary' : 'inside';
    cuts.push({ key: `${before} ${part.key}`, tokens: estimatedTokens(from) + part.tokens, at: to, kind });
  }
  key = `${before} ${script.id}`;
  cutText(to, text.length, (at) => script.inputTokens + estimatedTokens(at - (to - from)));
  return cuts;
}
