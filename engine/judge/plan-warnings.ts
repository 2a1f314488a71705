// These warnings follow from the scenario alone, so they are shown before anything runs.

import { textIn } from '../results/local-text.ts';
import type { Warning } from '../results/manifest-warnings.ts';
import type { Premise } from '../results/premise.ts';
import type { Plan } from '../scenario/plan.ts';
import { formatSpan } from '../scenario/trace.ts';
import { routedProviders } from './load.ts';
import { overloadWarnings } from './overload.ts';
import { makeWarning } from './warning.ts';

/** Warnings are cached, since each evaluation asks for them again and sampling the load is slow. */
const warningsByPlan = new WeakMap<Plan, Warning[]>();

export function planWarnings(plan: Plan): Warning[] {
  const warnings = warningsByPlan.get(plan) ?? [
    ...tracesRead(plan),
    ...overloadWarnings(plan),
    ...unpriced(plan),
    ...closedLoop(plan),
  ];
  warningsByPlan.set(plan, warnings);
  return warnings;
}

/** Says how each trace was read, since a wrong unit of time shows at once in how long the trace lasts. */
function tracesRead({ cells, restsOn }: Plan): Warning[] {
  const traces = new Map(
    cells.flatMap(({ classes }) =>
      classes.flatMap(({ trace, recorded }) => (trace && recorded ? [[trace.file, recorded] as const] : [])),
    ),
  );
  return [...traces].map(([file, trace]) => {
    const { timesMs, filled, assumedUnit, skipped, retries, refusals, stampMs } = trace;
    const lacks = (['inputTokens', 'outputTokens'] as const).filter((side) => !trace[side]);
    const spanMs = timesMs.at(-1) ?? 0;
    const read = {
      file,
      requests: timesMs.length,
      spanMs,
      ...(statesLength(restsOn, file, spanMs) && { isStated: true }),
    };
    return makeWarning(
      'trace',
      { ...read, filled, assumedUnit, skipped, retries, refusals, stampMs, lacks },
      {},
    );
  });
}

/** A fitted scenario states how long its log is, and that log is usually its trace too. */
function statesLength(restsOn: Premise[], file: string, spanMs: number): boolean {
  const facts = [file.replace(/.*[\\/]/, ''), `over ${formatSpan(spanMs)}`];
  return restsOn.some(({ text }) => facts.every((fact) => textIn('en', text).includes(fact)));
}

/** Among priced providers, one without a price would make its arms look cheap. */
function unpriced({ cells }: Plan): Warning[] {
  const reached = cells.flatMap(routedProviders);
  const providers = [...new Set(reached.filter(({ settings }) => !settings.price).map(({ name }) => name))];
  const isMixed = providers.some(Boolean) && reached.some(({ settings }) => settings.price);
  return isMixed ? [makeWarning('unpriced', { providers }, {})] : [];
}

function closedLoop({ cells }: Plan): Warning[] {
  const isCompared = cells.length > 1 && cells.some(({ classes }) => classes.some(({ users }) => users));
  return isCompared ? [makeWarning('closed-loop', {}, {})] : [];
}
