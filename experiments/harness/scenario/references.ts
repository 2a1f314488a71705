import type { Locate, Path } from '../../../lib/input/check.ts';
import { InputError, suggest } from '../../../lib/input/errors.ts';
import { METRICS } from '../../../lib/results/metrics.ts';
import { parseDuration } from '../../../lib/time/duration.ts';
import type { Scenario } from './schema.ts';

/** Checks the names by which one part of a scenario refers to another. */
export function checkReferences(scenario: Scenario, locate: Locate): void {
  const valid = {
    arm: Object.keys(scenario.arms),
    class: Object.keys(scenario.workload.classes ?? {}),
    'swept path': Object.keys(scenario.sweep),
  };
  function need(kind: keyof typeof valid, name: string | undefined, path: Path): void {
    if (name === undefined || valid[kind].includes(name)) return;
    throw new InputError(`${locate(path)}: there is no ${kind} "${name}".${suggest(name, valid[kind])}`);
  }

  for (const [name, { envelopes = {} }] of Object.entries(scenario.arms)) {
    for (const className of Object.keys(envelopes))
      need('class', className, ['arms', name, 'envelopes', className]);
  }
  for (const list of ['expect', 'claims'] as const) {
    for (const [index, entry] of scenario[list].entries()) {
      need('arm', entry.arm, [list, index, 'arm']);
      need('class', entry.class, [list, index, 'class']);
      for (const path of Object.keys(entry.at ?? {})) need('swept path', path, [list, index, 'at', path]);
      if ('text' in entry) need('arm', entry.dividedBy?.arm, [list, index, 'dividedBy', 'arm']);
    }
  }
  for (const [index, expectation] of scenario.expect.entries()) {
    for (const side of ['min', 'max'] as const) {
      const bound = expectation[side];
      const isTime = METRICS[expectation.metric].unit === 'ms';
      if (typeof bound !== 'string' || (isTime && parseDuration(bound) !== undefined)) continue;
      throw new InputError(
        `${locate(['expect', index, side])}: must be a number${isTime ? ' or a duration' : ''}, not "${bound}"`,
      );
    }
  }
}
