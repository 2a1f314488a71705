// From a choice to its plan, by the steps that the command takes and with its errors.

import type { Control } from '../../../engine/scenario/controls.ts';
import { count, LIMITS } from '../../../engine/scenario/limits.ts';
import { parseSetting } from '../../../engine/scenario/paths.ts';
import { type Plan, planOf } from '../../../engine/scenario/plan.ts';
import { plainCopy, type Source, sourceOf } from '../../../engine/scenario/source.ts';
import { parseText } from '../../../engine/scenario/yaml.ts';
import { BUILT_INS } from '../../../experiments/index.ts';
import { InputError } from '../../../lib/input/errors.ts';
import { commandLine } from '../../page/settings.ts';
import type { Offer, PageState } from '../messages.ts';
import { controlsOf } from './controls.ts';
import { PAGE_LOADER } from './obstacles.ts';

export interface Opened {
  plan: Plan;
  /** Before any control has moved. */
  stated: Plan;
  controls: Control[];
}

export async function open(offer: Offer, { yaml, settings }: PageState): Promise<Opened> {
  const builtIn = BUILT_INS.find(({ name }) => offer.isBuiltIn && name === offer.name);
  const source =
    builtIn && yaml === undefined ? sourceOf(builtIn, offer.name) : readText(offer.name, yaml ?? offer.yaml);
  const stated = await planOf(source, {}, PAGE_LOADER);
  const overrides = { settings: settings.map(parseSetting) };
  const plan = settings.length > 0 ? await planOf(source, overrides, PAGE_LOADER) : stated;
  return { plan, stated, controls: controlsOf(stated, builtIn?.controls) };
}

/** It names the file that the page offers for download, unless the experiment is a built-in one as it stands. */
export function commandFor({ name, isBuiltIn }: Offer, { yaml, settings }: PageState): string {
  const file = `${name.startsWith('-') ? './' : ''}${name}.yaml`;
  const operand = isBuiltIn && yaml === undefined ? name : file;
  return commandLine([operand, ...settings.flatMap((text) => ['--set', text])]);
}

function readText(name: string, text: string): Source {
  const file = `${name}.yaml`;
  const { size } = new Blob([text]);
  if (size > LIMITS.fileBytes)
    throw new InputError(`${file} has ${count(size)} bytes; a scenario may have ${count(LIMITS.fileBytes)}.`);
  const { value, locate } = parseText(file, text);
  return { raw: plainCopy(value, locate), defaultName: name, directory: '.', file, locate };
}
