import { sourceOf } from '../../../engine/scenario/source.ts';
import { execute } from '../../search/testing/execute.ts';
import { loadStressPlan } from '../load.ts';
import { chooseScope, stress } from '../stress.ts';

export async function stressed(scenario, choices = {}, executor = execute) {
  const plan = await loadStressPlan(sourceOf(scenario, 's'));
  const { result, breaks } = await stress(plan, executor, chooseScope(plan, choices));
  const marginOf = (trouble, arm = result.arms[0].arm) =>
    result.margins.find((each) => each.trouble === trouble && each.arm === arm);
  return { result, breaks: breaks.all, marginOf };
}
