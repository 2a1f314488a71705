// What a scenario's figures rest on: what its `restsOn` states, and what its settings imply.

import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import type { Premise } from '../results/premise.ts';
import type { WorkClass } from './classes.ts';
import { isModule } from './client-shape.ts';
import { goesWellBeyond } from './extent.ts';
import { valueAt } from './paths.ts';
import type { NamedProvider } from './providers.ts';
import type { Arm } from './schema.ts';
import type { StatedPremise } from './stated-premise.ts';

/** The parts of a plan's cell that a premise can depend on. */
interface Cell {
  arm: Arm;
  providers: NamedProvider[];
  classes: WorkClass[];
}

/** Each reads one cell, and gives what that cell takes for granted. */
const IMPLIED: ((cell: Cell) => Premise[])[] = [modelledClient, quotaWithoutMaxTokens];

/** `variants` is the scenario at each of its sweep points. Each premise is given once. */
export function listPremises(stated: StatedPremise[], variants: object[], cells: Cell[]): Premise[] {
  const all = [
    ...stated.filter((each) => applies(each, variants, cells)).map(({ outside, beyond, ...each }) => each),
    ...cells.flatMap((cell) => IMPLIED.flatMap((imply) => imply(cell))),
  ];
  return [...new Map(all.map((each) => [JSON.stringify(each.text), each])).values()];
}

function applies({ outside, beyond }: StatedPremise, variants: object[], cells: Cell[]): boolean {
  if (beyond && !cells.some(({ classes }) => goesWellBeyond(beyond, classes))) return false;
  if (!outside) return true;
  return Object.entries(outside).some(([path, { min, max }]) =>
    variants.some((scenario) => {
      const value = valueAt(scenario, path);
      return typeof value === 'number' && (value < (min ?? value) || value > (max ?? value));
    }),
  );
}

function modelledClient({ arm }: Cell): Premise[] {
  const model = CLIENT_MODELS.get(arm.client);
  if (!model) return [];
  const release = `${model.library} ${model.version}`;
  const text = {
    en: `The client ${arm.client} is a model of Python's ${release}, not the library itself.`,
    ar: `العميل ${arm.client} نموذج يحاكي مكتبة ${release} في Python، وليس المكتبة نفسها.`,
  };
  return [{ text }];
}

/** Anthropic is known not to count `max_tokens`, and a user's own client sends what it likes. */
function quotaWithoutMaxTokens({ arm, providers }: Cell): Premise[] {
  const hasQuota = providers.some(
    ({ settings: { limits, like } }) => (limits?.tpm ?? limits?.outputTpm) && like !== 'anthropic',
  );
  if (!hasQuota || arm.maxTokens !== undefined || isModule(arm.client)) return [];
  const text = {
    en: 'The token quota assumes that no maxTokens is sent. Many providers count it.',
    ar: 'تفترض حصة الـ tokens أن maxTokens لا يُرسَل، وكثير من المزوّدين يحسبونه منها.',
  };
  return [{ text }];
}
