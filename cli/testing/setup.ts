// Runs before each test file. A helper is loaded once for many files, so it cannot register hooks itself.

import { afterAll } from 'vitest';
import { removeScratch } from './scratch.ts';

afterAll(removeScratch);
