import type { Source } from '../../engine/scenario/source.ts';

type Entry = { arm?: string; at?: Record<string, unknown> };

/** A checked scenario as it was written, without the other arms and all that speaks of them. */
export function withArmAlone(raw: Source['raw'], arm: string): Source['raw'] {
  const {
    tune: _tune,
    baseline: _baseline,
    claims: _claims,
    figures: _figures,
    $schema: _schema,
    ...rest
  } = raw;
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
