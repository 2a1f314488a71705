#!/usr/bin/env node
import { load } from '../runner/loader/load.js';

process.setSourceMapsEnabled(true);
await load(new URL('./main.ts', import.meta.url));
