import type { Experiment } from '../figures/data/experiment.ts';
import type { Html } from './html.ts';

export interface FigureBlock {
  name: string;
  block: Html;
}

/** An experiment with its figures drawn. */
export interface DrawnExperiment {
  experiment: Experiment;
  figures: FigureBlock[];
}

/** Of an experiment's section, or of one of its figures. */
export function anchorOf(experiment: string, figure?: string): string {
  return `experiment-${encodeURIComponent(experiment)}${figure ? `/${figure}` : ''}`;
}
