// Writes the manual's generated tables. With the argument `keys` it leaves out the scorecard, which takes longer.

import { writeFileSync } from 'node:fs';
import { keyRows } from './keys.ts';
import { DOCS, fillPages, type Generators } from './pages.ts';

const generators: Generators = { keys: keyRows };
if (process.argv[2] !== 'keys') generators.scorecard = (await import('./scorecard.ts')).scorecardRows;
for (const { name, filled } of await fillPages(generators)) writeFileSync(new URL(name, DOCS), filled);
