// What a schema cannot see: whether a client's policies suit the providers that it is given.

import { RATE_KEYS } from '../limits/rate-limits.ts';
import type { Upstream } from './call.ts';
import { type LimiterOptions, ratesOf } from './policies/limiter.ts';
import type { RouteOptions } from './policies/route.ts';
import type { PolicyOptions } from './stack.ts';

type Provider = Omit<Upstream, 'transport'>;

interface Problem {
  path: (string | number)[];
  message: string;
}

export function problemIn(options: PolicyOptions, providers: readonly Provider[]): Problem | undefined {
  return problemsIn(options, providers).next().value;
}

/** Whether any limiter needs a transport that has headers. */
export function followsHeaders(options: PolicyOptions): boolean {
  const blocks = [
    options,
    ...Object.values(options.classes ?? {}),
    ...Object.values(options.route?.policies ?? {}),
  ];
  return blocks.some(({ limiter }) => limiter?.follow);
}

function* problemsIn(options: PolicyOptions, providers: readonly Provider[]): Generator<Problem, undefined> {
  const names = providers.map(({ name }) => name);
  const classes = Object.entries(options.classes ?? {});
  const own = options.route?.policies ?? {};
  yield* routeProblems(options.route, names, ['route']);
  for (const [name, { route }] of classes) yield* routeProblems(route, names, ['classes', name, 'route']);

  const reached = [
    options.route?.to ?? names.slice(0, 1),
    ...classes.map(([, { route }]) => route?.to ?? []),
  ].flat();
  for (const name of Object.keys(own))
    if (!reached.includes(name)) yield { path: ['route', 'policies', name], message: offRoute(reached) };
  for (const provider of providers.filter(({ name }) => reached.includes(name))) {
    const limiter = own[provider.name]?.limiter;
    yield* shareProblems(
      limiter ?? options.limiter,
      provider,
      limiter ? ['route', 'policies', provider.name] : [],
    );
    for (const [name, policies] of classes) {
      const isReached =
        (policies.route ?? options.route)?.to.includes(provider.name) ?? provider === providers[0];
      if (isReached) yield* shareProblems(policies.limiter, provider, ['classes', name]);
    }
  }
}

function* routeProblems(
  route: RouteOptions | undefined,
  names: string[],
  path: string[],
): Generator<Problem> {
  if (!route) return;
  const known = names.some(Boolean) ? `choose from ${names.join(', ')}` : 'name each under providers';
  for (const [index, name] of route.to.entries())
    if (!name || !names.includes(name))
      yield {
        path: [...path, 'to', index],
        message: `there is no provider ${JSON.stringify(name)}: ${known}`,
      };
  if (route.weights && route.by && route.by !== 'weight' && route.by !== 'sticky')
    yield {
      path: [...path, 'weights'],
      message: `have no effect with by: ${route.by}; remove one of the two`,
    };
  for (const name of Object.keys(route.weights ?? {}))
    if (!route.to.includes(name)) yield { path: [...path, 'weights', name], message: offRoute(route.to) };
}

function offRoute(names: string[]): string {
  return `is not on the route, which goes to ${[...new Set(names)].join(', ')}`;
}

function* shareProblems(
  limiter: LimiterOptions | undefined,
  { name, limits }: Provider,
  path: string[],
): Generator<Problem> {
  if (!limiter) return;
  const rates = ratesOf(limiter, limits);
  const whose = name ? `provider ${JSON.stringify(name)}` : 'the provider';
  for (const key of RATE_KEYS) {
    const rate = rates[key];
    if (rate === undefined || rate >= 1) continue;
    const message = Number.isNaN(rate)
      ? `${limiter[key]} is a share of a limit that ${whose} does not have: set its limits.${key}, or write a number`
      : `${limiter[key]} of the limit of ${whose} is less than 1 a minute: raise the share`;
    yield { path: [...path, 'limiter', key], message };
  }
}
