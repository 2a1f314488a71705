// Arms whose client is a model of a Python library (lib/stacks).

import { check, type Locate } from '../../lib/input/check.ts';
import { InputError, located } from '../../lib/input/errors.ts';
import { isBranch } from '../../lib/input/values.ts';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { withoutUnused } from '../../lib/stacks/settings.ts';
import type { Loader } from './loader.ts';
import { merged } from './paths.ts';
import type { Arm } from './schema.ts';
import type { Source } from './source.ts';

/**
 * Puts each `config` file's settings in its place, and takes out all that a model does not use. This comes
 * before anything else reads the scenario, so that no key or URL can reach a file that we write.
 */
export async function withModelOptions(source: Source, loader: Loader): Promise<Source> {
  const { raw, locate } = source;
  const changed: Record<string, unknown> = {};
  for (const [name, arm] of Object.entries(isBranch(raw.arms) ? raw.arms : {})) {
    if (!isBranch(arm) || !isBranch(arm.clientOptions)) continue;
    const model = CLIENT_MODELS.get(arm.client);
    if (!model) continue;
    const { config, ...own } = arm.clientOptions;
    let options: unknown = arm.clientOptions;
    if (model.reaches && typeof config === 'string') {
      const place = locate(['arms', name, 'clientOptions', 'config']);
      options = merged(await located(place, () => loader.config(config)), own);
    }
    changed[name] = { ...arm, clientOptions: withoutUnused(model.options, options) };
  }
  if (Object.keys(changed).length === 0) return source;
  return { ...source, raw: { ...raw, arms: { ...Object(raw.arms), ...changed } } };
}

/** `providers` are the names of the scenario's. */
export function checkModel(arm: Arm, providers: string[], locate: Locate): void {
  const model = CLIENT_MODELS.get(arm.client);
  if (!model) return;
  const { clientOptions = {}, stream, maxTokens } = arm;
  const locateOption: Locate = (path) => locate(['clientOptions', ...path]);
  if (model.reaches && [arm, ...Object.values(arm.classes ?? {})].some(({ route }) => route))
    throw new InputError(
      `${locate(['route'])}: ${model.library} chooses the provider itself; use its fallbacks`,
    );
  if (model.reaches && 'config' in clientOptions)
    throw new InputError(
      `${locateOption(['config'])}: must be a file's path, written in the scenario beside client. It cannot be set or swept, so give each file an arm`,
    );
  const options = check(model.options, clientOptions, locateOption);
  const problem = model.problem?.(options, { providers, stream, maxTokens });
  if (problem) throw new InputError(`${locateOption(problem.path)}: ${problem.message}`);
}
