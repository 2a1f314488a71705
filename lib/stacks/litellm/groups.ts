// Which groups of deployments a call can reach, and which of the scenario's providers each deployment is.

import type { Path } from '../../input/check.ts';
import { suggest } from '../../input/errors.ts';
import type { DeploymentOptions, RouterOptions } from './options.ts';

type FallbackKey = 'fallbacks' | 'context_window_fallbacks';

export function firstGroup({ model_list }: RouterOptions): string {
  return (model_list[0] as DeploymentOptions).model_name;
}

/** Undefined if neither block has such a list. The router's own replaces that of `litellm_settings`. */
export function fallbacksFor(group: string, key: FallbackKey, options: RouterOptions): string[] | undefined {
  const { router_settings: router, litellm_settings: global } = options;
  const list = router[key]?.length ? router[key] : global[key];
  const own = list?.find((each) => Object.hasOwn(each, group))?.[group];
  if (key === 'context_window_fallbacks') return list && (own ?? []);
  return (
    own ?? router.default_fallbacks ?? global.default_fallbacks ?? list?.findLast((each) => each['*'])?.['*']
  );
}

export function reachableGroups(options: RouterOptions): Set<string> {
  const groups = new Set([firstGroup(options)]);
  for (const group of groups)
    for (const key of ['fallbacks', 'context_window_fallbacks'] as const)
      for (const next of fallbacksFor(group, key, options) ?? []) groups.add(next);
  return groups;
}

export function providerIndex(
  { model_info }: DeploymentOptions,
  position: number,
  providers: string[],
): number {
  const named = model_info.id === undefined ? -1 : providers.indexOf(String(model_info.id));
  return named < 0 ? position : named;
}

export function reachableProviders(options: RouterOptions, providers: string[]): number[] {
  const groups = reachableGroups(options);
  return options.model_list.flatMap((each, position) =>
    groups.has(each.model_name) ? providerIndex(each, position, providers) : [],
  );
}

export function problemInGroups(
  options: RouterOptions,
  providers: string[],
): { path: Path; message: string } | undefined {
  const names = [...new Set(options.model_list.map(({ model_name }) => model_name))];
  const reachable = reachableGroups(options);
  for (const group of reachable) {
    if (group.includes('*')) return { path: [], message: `the wildcard group "${group}" is not modelled` };
    if (!names.includes(group))
      return {
        path: [],
        message: `a fallback names "${group}", which is no model_name.${suggest(group, names)}`,
      };
  }
  const position = options.model_list.findIndex(
    (each, index) =>
      reachable.has(each.model_name) && providerIndex(each, index, providers) >= providers.length,
  );
  if (position < 0) return undefined;
  return {
    path: ['model_list', position],
    message: `this is deployment ${position + 1}, but the scenario has ${providers.length === 1 ? 'one provider' : `${providers.length} providers`}. Add one under providers, or name one in its model_info.id`,
  };
}
