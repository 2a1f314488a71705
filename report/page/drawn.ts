import type { Experiment } from '../figures/data/experiment.ts';
import type { Wording } from '../wording/wording.ts';
import { type Content, type Html, prose } from './html.ts';

export interface FigureBlock {
  name: string;
  block: Html;
}

/** An experiment with its figures drawn. */
export interface DrawnExperiment {
  experiment: Experiment;
  figures: FigureBlock[];
}

export function headingOf(words: Wording, { experiment }: DrawnExperiment): Content {
  const { name, scenario } = experiment.record;
  return prose(scenario.question ? words.local(scenario.question) : words.verbatim(name));
}

/** Of an experiment's section, or of one of its figures. */
export function anchorOf(experiment: string, figure?: string): string {
  return `experiment-${encodeURIComponent(experiment)}${figure ? `/${figure}` : ''}`;
}
