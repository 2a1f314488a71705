import { resolve } from 'node:path';
import { clocksOf } from '../../engine/scenario/client-shape.ts';
import { type Overrides, type Plan, planOf } from '../../engine/scenario/plan.ts';
import { applySetting, locateSettings } from '../../engine/scenario/settings.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Rehearse } from '../../runner/clients/choice.ts';
import { fileLoader } from '../../runner/scenario/load.ts';
import { withArmAlone } from '../search/one-arm.ts';
import { buildTarget, type Target } from './target.ts';

export interface StressPlan {
  whole: Plan;
  targets: Target[];
  /** These arms run on the real clock only, so they cannot be searched. */
  realArms: string[];
}

export async function loadStressPlan(
  source: Source,
  overrides: Overrides = {},
  rehearse?: Rehearse,
): Promise<StressPlan> {
  const directory = resolve(source.directory);
  const loader = fileLoader(directory, rehearse);
  const whole = await planOf({ ...source, directory }, overrides, loader);
  const { settings = [] } = overrides;
  const { arms, seed, expect } = whole.scenario;
  const locate = locateSettings(whole.source.locate, settings);
  const raw = { name: whole.name, ...settings.reduce(applySetting, whole.source.raw), seed, expect };
  const realArms = Object.keys(arms).filter((arm) => !clocksOf(arms[arm]?.client ?? '').includes('virtual'));
  const targets: Target[] = [];
  for (const arm of Object.keys(arms).filter((each) => !realArms.includes(each))) {
    const alone = await planOf({ ...whole.source, locate, raw: withArmAlone(raw, arm) }, {}, loader);
    targets.push(buildTarget(alone, loader));
  }
  if (targets.length === 0)
    throw new InputError(
      `${locate(['arms'])}: every arm runs on the real clock only, and a search needs the virtual one`,
    );
  return { whole, targets, realArms };
}
