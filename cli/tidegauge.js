#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { load } from '../runner/loader/load.js';

// Left alone, V8 lets a heap grow to four times what is live before it collects.
setFlagsFromString('--heap-growing-percent=15');
process.setSourceMapsEnabled(true);
await load(new URL('./main.ts', import.meta.url));
