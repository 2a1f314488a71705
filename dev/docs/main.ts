// Writes the manual's generated tables. With the argument `keys` it leaves out the probe's, which take longer.

import { writeFileSync } from 'node:fs';
import { keyRows } from './keys.ts';
import { DOCS, fillPages, type Generators } from './pages.ts';

const generators: Generators = { keys: keyRows };
if (process.argv[2] !== 'keys') {
  const { caseRows, scorecardRows } = await import('./scorecard.ts');
  Object.assign(generators, { cases: caseRows, scorecard: scorecardRows });
}
for (const { name, filled } of await fillPages(generators)) writeFileSync(new URL(name, DOCS), filled);
