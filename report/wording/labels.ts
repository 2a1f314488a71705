// What a scenario says in words was written for its own parameters, and a `--set` can make it untrue.

import { localText } from '../../engine/results/local-text.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import type { Named } from './wording.ts';

const CHANGES_NO_PARAMETER = /^(name|question|runs|seed|figures|claims|caveat|expect)\b|^[^=]*\.label\b/;

export function settingsOf(record: ExperimentRecord): string[] {
  return record.arguments.filter(
    (text, index, all) => all[index - 1] === '--set' && !CHANGES_NO_PARAMETER.test(text),
  );
}

/** An arm or a class loses its label, such as "Gate of 3", to a setting of its own, unless another sets the label. */
export function namedIn(record: ExperimentRecord, block: 'arms' | 'workload.classes', name: string): Named {
  const { arms, workload } = record.scenario;
  const written = (block === 'arms' ? arms : Object(workload).classes)?.[name];
  const sets = (path: string) => (text: string) => text.replace('=', '.').startsWith(`${path}.`);
  const wasSet =
    settingsOf(record).some(sets(`${block}.${name}`)) &&
    !record.arguments.some(sets(`${block}.${name}.label`));
  return { name, label: wasSet ? undefined : localText.safeParse(written?.label).data };
}
