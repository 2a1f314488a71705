// Keeps each break as a scenario with the seed and the number of its runs, so that `run` fails it for certain.

import type { Source } from '../../engine/scenario/source.ts';
import { asStated, type Constraint } from '../search/constraints.ts';
import { estimateStatistic } from '../search/estimate.ts';
import type { Sample } from '../search/sample.ts';
import { findEndlessCell, findWeakest } from './judge.ts';
import type { Breakage } from './result.ts';
import type { Target } from './target.ts';

export const BREAKS_FOLDER = 'breaks';
const LONGEST_STEM = 40;

export class Breaks {
  readonly all: { arm: string; breakage: Breakage; raw: Source['raw'] }[] = [];
  private readonly stems: Map<string, string>;

  constructor(arms: string[]) {
    const stems = arms.map((arm) =>
      arm
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '-')
        .slice(0, LONGEST_STEM),
    );
    const isUnique = (stem: string): boolean => stems.indexOf(stem) === stems.lastIndexOf(stem);
    const usable = stems.every((stem) => isUnique(stem) && !stem.startsWith('-'));
    this.stems = new Map(arms.map((arm, index) => [arm, `${usable ? '' : `${index + 1}-`}${stems[index]}`]));
  }

  /** `cause` ends the file's name. */
  add(target: Target, sample: Sample, cause: string): Breakage {
    const constraint = target.constraints[findWeakest(sample.excesses())] as Constraint;
    const endlessCell = findEndlessCell(sample);
    const isOutOfBounds = !sample.setAside && Math.max(...sample.excesses()) > 0;
    const name = `${this.stems.get(target.arm)}-${cause}`;
    const value = estimateStatistic(constraint, sample.valuesOf(constraint))?.value;
    const breakage: Breakage = {
      levels: sample.settings,
      ...(isOutOfBounds
        ? { expectation: { ...asStated(constraint), value } }
        : { endless: sample.setAside ?? 'jobs are still open a day after the last one arrived' }),
      file: `${BREAKS_FOLDER}/${name}.yaml`,
    };
    const { question, ...raw } = target.rawWith(
      sample.settings,
      isOutOfBounds ? constraint.cell : Math.max(0, endlessCell),
    );
    if (!isOutOfBounds)
      raw.expect = [...(raw.expect as object[]), { metric: 'pending', max: 0, over: 'worst' }];
    const runs = sample.setAside ? target.own.scenario.runs : sample.trials.length;
    this.all.push({ arm: target.arm, breakage, raw: { ...raw, name, seed: sample.seed, runs } });
    return breakage;
  }
}
