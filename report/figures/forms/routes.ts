// Where a job's attempts went, for the forms that give each destination a track.

import type { Wording } from '../../wording/wording.ts';
import type { AttemptRow } from '../data/drawn-run.ts';

/** `To “spare”`, `Hedge to “spare”` or `Hedged copy`. Nothing for a plain attempt at the only provider. */
export function nameRoute(words: Wording, { provider, reason }: AttemptRow): string | undefined {
  const isHedge = reason === 'hedge';
  if (provider === undefined) return isHedge ? words.say('track.hedge') : undefined;
  return words.say(isHedge ? 'track.hedge-to' : 'track.to', { provider: words.quoted(provider) });
}

/** In the order of first use. `plain` names the attempts that have no route to tell. */
export function byRoute(words: Wording, attempts: AttemptRow[], plain: string): [string, AttemptRow[]][] {
  const routes = new Map<string, AttemptRow[]>();
  for (const attempt of attempts.toSorted((a, b) => a.attempt - b.attempt)) {
    const label = nameRoute(words, attempt) ?? plain;
    const own = routes.get(label) ?? [];
    own.push(attempt);
    routes.set(label, own);
  }
  return [...routes];
}
