// What `init` writes.

import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { experimentName } from '../../engine/results/manifest.ts';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { isModule } from './read.ts';
import { builtInAsYaml } from './starter-built-in.ts';

const SCHEMA = new URL('../../docs/scenario.schema.json', import.meta.url);

const STARTER = `# Every arm below meets the same traffic and the same faults. Durations carry a unit: 250ms, 1.5s, 2m, 1h.
question: Which policy gets a morning spike through a rate limit?
runs: 30
seed: 1

# The mock of your provider.
provider:
  firstTokenDelay: 400ms
  tokenDelay: 20ms
  limits: { rpm: 300, window: sliding } # or tpm; bucket | fixed | sliding
  price: { input: 0.4, output: 1.6 } # per million tokens
  faults:
    - { status: 503, rate: 0.02 }

# Your traffic. Arrivals never wait for earlier jobs.
workload:
  poisson:
    - { perSecond: 3, for: 1m }
    - { perSecond: 12, for: 30s }
    - { perSecond: 3, for: 3m }
  # In place of poisson:
  # herd: 100                      # that many jobs at once
  # trace: { file: requests.csv }  # a recorded log
  inputTokens: 800
  outputTokens: { distribution: lognormal, mean: 150, sd: 100 }

# The policies to compare. The first is the baseline, and whatever an arm leaves out is off.
arms:
  retries:
    retry: { attempts: 3, backoff: full-jitter, base: 500ms }
  paced:
    retry: { attempts: 6, backoff: full-jitter, base: 500ms }
    limiter: { rpm: 290 } # waits in the client instead of being rejected
    timeout: { firstText: 10s, idle: 15s }
    # gate: 20       # the most attempts in flight
    # deadline: 2m   # for the whole call, waits included

# Runs every arm at each value.
# sweep:
#   provider.limits.rpm: [300, 600]

# If one fails, the command exits 1. over: mean (the default for errors), median (for the rest) or worst.
expect:
  - { arm: paced, metric: error_rate, max: 1%, over: worst }
  - { arm: paced, metric: latency_p95_ms, max: 1m }
`;

/** Gives the file's name, which has gained `.yaml` if it had no extension. `from` names a built-in. */
export async function writeStarter(name: string, from?: string): Promise<string> {
  const yaml = from === undefined ? STARTER : builtInAsYaml(from);
  const file = extname(name) === '' ? `${name}.yaml` : name;
  check(experimentName, basename(file, extname(file)), () => `${name}: the file's name`);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, inFormatOf(file, yaml), { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EEXIST' ? new InputError(`${file} already exists. Name another file.`) : error;
  });
  return file;
}

function inFormatOf(file: string, yaml: string): string {
  const json = (more = {}): string => JSON.stringify({ ...more, ...parse(yaml) }, null, 2);
  if (isModule(file)) return `export default ${json()};\n`;
  if (extname(file).toLowerCase() === '.json') return `${json({ $schema: schemaFor(file) })}\n`;
  return `# yaml-language-server: $schema=${schemaFor(file)}\n${yaml}`;
}

/** A copy in the user's own project is named relatively, so that the line works in every checkout. */
function schemaFor(file: string): string {
  const schema = fileURLToPath(SCHEMA);
  const path = relative(dirname(file), schema).replaceAll(sep, '/');
  return schema.startsWith(process.cwd() + sep) && !/\s/.test(path) ? path : SCHEMA.href;
}
