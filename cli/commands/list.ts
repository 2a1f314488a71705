import { BUILT_INS } from '../../experiments/index.ts';
import { type JsonFlag, print, printJson, table } from '../output.ts';

export default function list({ json }: JsonFlag): void {
  const experiments = BUILT_INS.map(({ name = '', question = '', arms }) => ({
    name,
    question,
    arms: Object.keys(arms),
  }));
  if (json) printJson({ experiments });
  else
    print(
      table(
        ['experiment', 'question'],
        experiments.map(({ name, question }) => [name, question]),
      ),
    );
}
