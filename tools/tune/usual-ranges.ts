// These ranges are searched when a scenario has no `vary` block.

import { valueAt } from '../../engine/scenario/paths.ts';
import type { ChoicesOrRange } from '../../engine/scenario/tune.ts';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { parseAmount, spellAmount } from './axis.ts';

/** The range of each of these keys runs from its present value times `down` to that value times `up`. */
const AROUND: Record<string, [down: number, up: number]> = {
  'retry.base': [1 / 4, 16],
  gate: [1 / 4, 4],
  'limiter.rpm': [1 / 2, 1.5],
  'limiter.tpm': [1 / 2, 1.5],
  'limiter.inputTpm': [1 / 2, 1.5],
  'limiter.outputTpm': [1 / 2, 1.5],
  'timeout.total': [1 / 4, 4],
  'timeout.firstEvent': [1 / 4, 4],
  'timeout.firstText': [1 / 4, 4],
  'timeout.idle': [1 / 4, 4],
  deadline: [1 / 4, 4],
  'breaker.cooldown': [1 / 4, 4],
  'route.cooldown': [1 / 4, 4],
  'hedge.after': [1 / 4, 4],
};
const ATTEMPTS = [1, 2, 3, 4, 6, 8, 12];

/** `resolved` is the scenario with its defaults. */
export function usualRanges(resolved: object, arm: string): Record<string, ChoicesOrRange> {
  const ranges: Record<string, ChoicesOrRange> = {};
  const attempts = `arms.${arm}.retry.attempts`;
  if (valueAt(resolved, attempts) !== undefined) ranges[attempts] = ATTEMPTS;
  for (const [key, factors] of Object.entries(AROUND)) {
    const path = `arms.${arm}.${key}`;
    const range = rangeAround(valueAt(resolved, path), factors);
    if (range) ranges[path] = range;
  }
  return { ...ranges, ...modelRanges(resolved, arm) };
}

/** A model of a library always has retries to vary. Its times are varied where the scenario states them. */
function modelRanges(resolved: object, arm: string): Record<string, ChoicesOrRange> {
  const model = CLIENT_MODELS.get(valueAt(resolved, `arms.${arm}.client`));
  if (!model) return {};
  const pathOf = (key: string): string => `arms.${arm}.clientOptions.${key}`;
  const { retries, times } = model.tunable;
  const retriesKey = retries.find((key) => valueAt(resolved, pathOf(key))) ?? (retries.at(-1) as string);
  const ranges: Record<string, ChoicesOrRange> = { [pathOf(retriesKey)]: ATTEMPTS.map((each) => each - 1) };
  for (const path of times.map(pathOf)) {
    const range = rangeAround(valueAt(resolved, path));
    if (range) ranges[path] = range;
  }
  return ranges;
}

/** A value that is 0, or is no amount, cannot be scaled and so has no range. */
export function rangeAround(present: unknown, [down, up] = [1 / 4, 4]): ChoicesOrRange | undefined {
  const amount = parseAmount(present);
  if (!amount?.value) return undefined;
  const most = amount.unit === '%' ? Math.max(100, amount.value) : Number.POSITIVE_INFINITY;
  const end = (factor: number): string | number => {
    const value = Math.min(most, Number((amount.value * factor).toPrecision(3)));
    return spellAmount({ ...amount, value }) as string | number;
  };
  return { min: end(down), max: end(up) };
}
