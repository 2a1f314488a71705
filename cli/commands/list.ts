import { textIn } from '../../engine/results/local-text.ts';
import { BUILT_INS } from '../../experiments/index.ts';
import { type JsonFlag, printJson, show } from '../output.ts';

export default function list({ json }: JsonFlag): void {
  const experiments = BUILT_INS.map(({ name = '', question = '', arms }) => ({
    name,
    question: textIn('en', question),
    arms: Object.keys(arms),
  }));
  const rows = experiments.map(({ name, question }) => [name, question]);
  if (json) printJson({ experiments });
  else show({ blocks: [[{ head: ['experiment', 'question'], rows }]] });
}
