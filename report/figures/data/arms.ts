import type { ExperimentRecord } from '../../../engine/results/manifest.ts';
import { namedIn } from '../../wording/labels.ts';
import type { Named } from '../../wording/wording.ts';
import { SERIES_COLOURS, SERIES_DASHES, SERIES_SHAPES } from '../chart/palette.ts';

export interface StyledArm extends Named {
  colour: string;
  shape: string;
  dash: number[];
}

/**
 * Gives each arm one look for the whole folder: the first that no arm beside it has in any experiment.
 * Arms are the same if both name and label are. Returns each experiment's arms.
 */
export function styleArms(experiments: ExperimentRecord[]): StyledArm[][] {
  const arms = experiments.map((record) =>
    Object.keys(record.scenario.arms).map((name) => namedIn(record, 'arms', name)),
  );
  const casts = arms.map((own) => own.map(identityOf));
  const looks = new Map<string, number>();
  for (const identity of new Set(casts.flat())) {
    const neighbours = casts.filter((cast) => cast.includes(identity)).flat();
    const taken = new Set(neighbours.map((neighbour) => looks.get(neighbour)));
    let look = 0;
    while (taken.has(look)) look++;
    looks.set(identity, look);
  }
  return arms.map((own) => own.map((arm) => ({ ...arm, ...styleOf(looks.get(identityOf(arm)) as number) })));
}

function identityOf({ name, label }: Named): string {
  return JSON.stringify([name, label]);
}

function styleOf(look: number): Omit<StyledArm, 'name'> {
  const { length } = SERIES_COLOURS;
  // When the colours come round again, they meet other shapes and dashes.
  const shifted = (look + Math.floor(look / length)) % length;
  return {
    colour: SERIES_COLOURS[look % length] as string,
    shape: SERIES_SHAPES[shifted] as string,
    dash: SERIES_DASHES[shifted] as number[],
  };
}
