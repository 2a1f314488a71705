// From a choice to its plan, by the steps that the command takes and with its errors.

import { count, LIMITS } from '../../../engine/scenario/limits.ts';
import { parseSetting } from '../../../engine/scenario/paths.ts';
import { type Plan, planOf } from '../../../engine/scenario/plan.ts';
import { plainCopy, type Source, sourceOf } from '../../../engine/scenario/source.ts';
import { parseText } from '../../../engine/scenario/yaml.ts';
import { BUILT_INS } from '../../../experiments/index.ts';
import { InputError } from '../../../lib/input/errors.ts';
import { commandLine } from '../../page/settings.ts';
import type { Wording } from '../../wording/wording.ts';
import type { Offer, PageState, ShownControl } from '../messages.ts';
import { controlsOf, showControl } from './controls.ts';
import { PAGE_LOADER } from './obstacles.ts';
import { Rewording } from './rewording.ts';

export interface Opened {
  plan: Plan;
  controls: ShownControl[];
  question: string | undefined;
}

export async function open(
  words: Wording,
  offer: Offer,
  { yaml, settings }: PageState,
  stops: string[] = [],
): Promise<Opened> {
  const builtIn = BUILT_INS.find(({ name }) => offer.isBuiltIn && name === offer.name);
  const published = builtIn && (await planOf(sourceOf(builtIn, offer.name)));
  const stated =
    (yaml === undefined && published) ||
    (await planOf(readText(offer.name, yaml ?? offer.yaml), {}, PAGE_LOADER));
  const own = settings.map(parseSetting);
  const all = [...new Rewording(words, stated, own, published).asSettings(), ...own];
  const plan = all.length > 0 ? await planOf(stated.source, { settings: all }, PAGE_LOADER) : stated;
  const { question, name } = plan.scenario;
  const heading = question || (yaml === undefined || name !== offer.name ? plan.name : undefined);
  return {
    plan,
    controls: controlsOf(stated, builtIn?.controls).map((each) =>
      showControl(words, stated, each, stops.map(parseSetting)),
    ),
    question: heading && words.local(heading),
  };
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
