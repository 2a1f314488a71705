// Which part of a scenario is sent to the endpoint.

import { mean } from 'simple-statistics';
import { routedProviders } from '../../engine/judge/load.ts';
import { wireFor } from '../../engine/run/stage.ts';
import type { Cell, Overrides, Plan } from '../../engine/scenario/plan.ts';
import type { Scenario } from '../../engine/scenario/schema.ts';
import { applySetting } from '../../engine/scenario/settings.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { InputError } from '../../lib/input/errors.ts';
import { isBranch } from '../../lib/input/values.ts';
import { loadPlan } from '../../runner/scenario/load.ts';

export const RAMPED_PATH = 'workload.users.count';
/** Users who waited for a fixed time would stay in step with each other. */
const SHORT_THINK = { distribution: 'exponential', mean: '20ms' };

export interface Ramp {
  users: number[];
  stepMs: number;
}

/** The scenario with its built-in arms alone, since no cap could hold somebody else's client. */
export async function loadBuiltInArms(
  source: Source,
  overrides: Overrides,
): Promise<{ plan: Plan; leftOut: string[] }> {
  const { settings = [] } = overrides;
  const { arms } = settings.reduce(applySetting, source.raw);
  const all = Object.entries(isBranch(arms) ? arms : {});
  const leftOut = all
    .filter(([, arm]) => (Object(arm).client ?? 'builtin') !== 'builtin')
    .map(([name]) => name);
  if (leftOut.length > 0 && leftOut.length === all.length)
    throw new InputError(
      'measure sends only through the built-in client, and no arm of this scenario uses it.',
    );
  const removals = leftOut.map((name) => ({ path: `arms.${name}`, value: null, text: `arms.${name}=null` }));
  const plan = await loadPlan(source, { ...overrides, settings: [...settings, ...removals] });
  for (const cell of plan.cells) refuseUnsendable(cell);
  return { plan, leftOut };
}

function refuseUnsendable(cell: Cell): void {
  const { armName, arm, service, providers } = cell;
  if (service !== 'chat' || arm.client !== 'builtin')
    throw new InputError(
      `Arm "${armName}" makes no chat calls through the built-in client, so it cannot be measured.`,
    );
  if (cell.classes.some(({ sharedPrefix }) => sharedPrefix))
    throw new InputError(
      'workload.sharedPrefix cannot be measured, since measure makes every prompt different so that no cache holds it. Add its tokens to inputTokens instead.',
    );
  if (routedProviders(cell).some((provider) => provider !== providers[0]))
    throw new InputError(
      `Arm "${armName}" calls a second provider, and measure has one URL. Leave it out with --set arms.${armName}=null.`,
    );
}

/** Users with no policy send requests of the scenario's sizes, in ever greater numbers. */
export function loadRamp(plan: Plan, { users, stepMs }: Ramp): Promise<Plan> {
  const { source, resolved, scenario } = plan;
  const cell = plan.cells[0] as Cell;
  const { dialect, stream, acceptDone, maxTokensAs } = wireFor(cell, 0);
  const { provider, providers, network, restsOn } = resolved;
  const raw = {
    name: plan.name,
    runs: scenario.runs,
    seed: scenario.seed,
    provider,
    providers,
    network,
    restsOn,
    workload: { ...sizes(plan, cell), users: { count: users[0], for: `${stepMs}ms`, think: SHORT_THINK } },
    arms: { ramp: { dialect, stream, acceptDone, maxTokensAs } },
    sweep: { [RAMPED_PATH]: users },
  };
  return loadPlan({ ...source, raw: JSON.parse(JSON.stringify(raw)) });
}

/** Those of the first class of work, or the means of its trace. */
function sizes({ resolved }: Plan, { classes: [first] }: Cell): object {
  const workload = resolved.workload as Scenario['workload'];
  const stated = { ...workload, ...workload.classes?.[first?.name ?? ''] };
  const size = (key: 'inputTokens' | 'outputTokens'): unknown => {
    const recorded = first?.recorded?.[key];
    return recorded ? Math.round(mean([...recorded])) : stated[key];
  };
  return { inputTokens: size('inputTokens'), outputTokens: size('outputTokens') };
}
