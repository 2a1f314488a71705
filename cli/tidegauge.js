#!/usr/bin/env node
import '../runner/typescript.js';

await import('./main.ts');
