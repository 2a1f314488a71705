import { writeStarter } from '../../runner/scenario/starter.ts';
import { type JsonFlag, plain, print, printJson } from '../output.ts';

export default async function init(name: string | undefined, flags: JsonFlag): Promise<void> {
  const file = await writeStarter(name ?? 'scenario.yaml');
  if (flags.json) printJson({ file });
  else print(plain(`Wrote ${file}. Edit it, or run it as it is: tidegauge run ${file}`));
}
