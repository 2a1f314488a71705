import type { Source } from '../../engine/scenario/source.ts';

type Entry = { arm?: string; at?: Record<string, unknown> };

/** Removes the other arms from a valid scenario, with every key and path that may refer to them. */
export function withArmAlone(raw: Source['raw'], arm: string): Source['raw'] {
  const { tune, baseline, claims, figures, $schema, ...rest } = raw;
  const isOurs = (path: string): boolean => !path.startsWith('arms.') || path.startsWith(`arms.${arm}.`);
  const ours = (byPath: object): object =>
    Object.fromEntries(Object.entries(byPath).filter(([path]) => isOurs(path)));
  const expect = ((raw.expect ?? []) as Entry[])
    .filter((entry) => (entry.arm ?? arm) === arm)
    .map((entry) => (entry.at ? { ...entry, at: ours(entry.at) } : entry));
  return {
    ...rest,
    arms: { [arm]: (raw.arms as Source['raw'])[arm] },
    ...(raw.sweep !== undefined && { sweep: ours(raw.sweep as object) }),
    ...(raw.expect !== undefined && { expect }),
  };
}
