// What a schema cannot see: whether an arm suits the scenario's providers and classes.

import { problemIn } from '../../lib/client/check-policies.ts';
import type { Locate } from '../../lib/input/check.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { DEFAULT_MODEL } from '../../mock-provider/dialects/request.ts';
import type { WorkClass } from './classes.ts';
import { isModule } from './client-shape.ts';
import { count } from './limits.ts';
import type { NamedProvider } from './providers.ts';
import type { Arm } from './schema.ts';

export function checkArm(arm: Arm, providers: NamedProvider[], classes: WorkClass[], locate: Locate): void {
  const names = classes.flatMap(({ name }) => name || []);
  for (const name of Object.keys(arm.classes ?? {})) {
    if (names.includes(name)) continue;
    const remedy = suggest(name, names) || ' Name it under workload.classes.';
    throw new InputError(`${locate(['classes', name])}: there is no class "${name}".${remedy}`);
  }
  const problem = problemIn(
    arm,
    providers.map(({ name, settings: { limits } }) => ({ name, limits })),
  );
  if (problem) throw new InputError(`${locate(problem.path)}: ${problem.message}`);
  for (const workClass of classes) checkHedge(arm, workClass, providers, locate);
}

/** Where sizes vary, only a run can tell, and there each request that is too large gets 400. */
export function checkMemory(
  arm: Arm,
  providers: NamedProvider[],
  classes: WorkClass[],
  locate: Locate,
): void {
  for (const { recorded, sharedPrefix = 0, inputTokens, outputTokens } of classes) {
    if (recorded || typeof inputTokens !== 'number' || typeof outputTokens !== 'number') continue;
    const needed = sharedPrefix + inputTokens + Math.min(outputTokens, arm.maxTokens ?? outputTokens);
    const memory = Math.max(...providers.map(({ settings }) => settings.batching?.memory ?? needed));
    if (memory >= needed) continue;
    throw new InputError(
      `${locate(['provider', 'batching', 'memory'])}: holds ${count(memory)} tokens, but one request needs ${count(needed)} for its input and output, so none could ever start`,
    );
  }
}

/** Both copies of a hedged call may finish, and only a key that their provider honours makes them one. */
function checkHedge(arm: Arm, { name, steps }: WorkClass, providers: NamedProvider[], locate: Locate): void {
  const own = arm.classes && Object.hasOwn(arm.classes, name) ? arm.classes[name] : undefined;
  const { hedge, route, idempotencyKey } = { ...arm, ...own };
  const step = steps.find(({ sideEffect }) => sideEffect);
  if (!hedge || !step) return;
  const refuse = (remedy: string): never => {
    const place = locate(own?.hedge ? ['classes', name, 'hedge'] : ['hedge']);
    throw new InputError(
      `${place}: could run the side effect of step "${step.name}" twice. ${remedy}, or hedge only classes without one`,
    );
  };
  const reached = route ? providers.filter((each) => route.to.includes(each.name)) : providers.slice(0, 1);
  if (reached.length > 1) refuse("One provider does not know another's idempotency keys: route to one alone");
  if (!reached[0]?.settings.idempotencyKeys)
    refuse('The provider ignores idempotency keys: set its idempotencyKeys');
  if (!idempotencyKey) refuse('Add idempotencyKey: true');
}

/** A fault for a model that no arm can ask for would never strike, and the run would read as good news. */
export function checkFaultModels(arms: Arm[], providers: NamedProvider[], locate: Locate): void {
  if (arms.some(({ client }) => typeof client !== 'string' || isModule(client))) return;
  for (const { name, settings } of providers) {
    const model = settings.faults.find((rule) => (rule.model ?? DEFAULT_MODEL) !== DEFAULT_MODEL)?.model;
    if (!model) continue;
    throw new InputError(
      `${locate(name ? ['providers', name] : ['provider'])}: a fault for the model "${model}" would never apply, since only a module or a command of yours chooses its model. Remove model from the rule, or give each model a provider of its own`,
    );
  }
}
