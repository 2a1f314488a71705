import { writeFileSync } from 'node:fs';
import { declarations } from './declarations.ts';

writeFileSync(new URL('../../index.d.ts', import.meta.url), declarations());
