// nginx and haproxy stand before a mock with no limits. The prediction has their settings as the provider's.

import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listen } from '../../mock-provider/http/listen.ts';
import type { Provider } from '../../mock-provider/provider.ts';
import { freePort, startServer } from './programs.ts';
import { type RunningServer, runAgainst } from './server-run.ts';
import { cellOf, type Keys, overRuns, type ValidationSetup } from './setup.ts';

const RUNS = 2;
const BEHIND = {
  firstTokenDelay: { distribution: 'lognormal', mean: '400ms', sd: '120ms' },
  tokenDelay: '100ms',
};
const WORKLOAD = { poisson: { perSecond: 3.6, for: '60s' }, inputTokens: 4, outputTokens: 12 };
const TIMED = { timeout: { firstEvent: '2s' }, retry: { attempts: 3, base: '500ms' } };

interface ProxyUnderTest {
  program: 'nginx' | 'haproxy';
  /** The keys of a provider that stand for it. */
  keys: Keys;
  config(port: number, mock: string): string;
  args(file: string, folder: string): string[];
}

function nginx(limit: string, keys: Keys): ProxyUnderTest {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (each) => `${each}_temp_path .;`,
  );
  return {
    program: 'nginx',
    keys: { ...keys, retryAfter: 'none' },
    config: (port, mock) => `
      daemon off; master_process off; pid nginx.pid; error_log stderr crit;
      events { worker_connections 1024; }
      http {
        access_log off; ${temporary.join(' ')}
        limit_req_zone $server_port zone=all:1m rate=3r/s;
        server {
          listen 127.0.0.1:${port};
          location /health { return 200; }
          location / { limit_req zone=all ${limit}; proxy_pass http://${mock}; proxy_http_version 1.1; proxy_buffering off; }
        }
      }\n`,
    args: (file, folder) => ['-e', 'stderr', '-p', folder, '-c', file],
  };
}

function haproxy(option = ''): ProxyUnderTest {
  return {
    program: 'haproxy',
    keys: { concurrency: 5, queue: { timeout: '5s' }, afterDisconnect: 'stop' },
    config: (port, mock) => `
      global
        maxconn 400
      listen all
        bind 127.0.0.1:${port}
        mode http
        monitor-uri /health
        option abortonclose
        ${option}
        timeout connect 5s
        timeout client 60s
        timeout server 60s
        timeout queue 5s
        server mock ${mock} maxconn 5\n`,
    args: (file) => ['-db', '-f', file],
  };
}

async function start(proxy: ProxyUnderTest, provider: Provider, scratch: string): Promise<RunningServer> {
  const folder = await mkdtemp(join(scratch, 'proxy-'));
  const file = join(folder, 'config');
  const mock = await listen(provider);
  const port = await freePort();
  await writeFile(file, proxy.config(port, new URL(mock.url).host));
  const stopProxy = await startServer(proxy.program, proxy.args(file, folder), port).catch(async (error) => {
    await mock.close();
    throw error;
  });
  return { port, stop: () => stopProxy().then(() => mock.close()) };
}

function through(name: string, proxy: ProxyUnderTest, arm: Keys): ValidationSetup {
  return {
    name: `${proxy.program}-${name}`,
    needs: [proxy.program],
    runs: RUNS,
    scenario: { provider: { ...BEHIND, ...proxy.keys }, workload: WORKLOAD, arm },
    async measure({ scratch, signal }) {
      const cell = await cellOf({ provider: BEHIND, workload: WORKLOAD, arm });
      const startProxy = (provider: Provider): Promise<RunningServer> => start(proxy, provider, scratch);
      return { figures: await overRuns(RUNS, (run) => runAgainst(startProxy, cell, run, signal)) };
    },
  };
}

const DELAYING = nginx('burst=15', {
  limits: { rpm: 180, per: '333.34ms' },
  queue: { max: 15, forLimits: true },
});

export const PROXY_SETUPS: ValidationSetup[] = [
  through('nodelay', nginx('burst=15 nodelay', { limits: { rpm: 180, per: '5334ms' } }), {}),
  through('queue', DELAYING, {}),
  through('timed', DELAYING, TIMED),
  through('queue', haproxy(), {}),
  through('timed', haproxy(), TIMED),
  through('timed-no-delay', haproxy('option http-no-delay'), TIMED),
];
