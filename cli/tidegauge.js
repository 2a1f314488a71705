#!/usr/bin/env node
import '../lib/typescript.js';

await import('./main.ts');
