import { tidegauge } from './command.ts';

export const FLAKY = `
runs: 8
provider: { tokenDelay: 1ms, faults: [{ status: 503, rate: 0.3 }] }
workload: { poisson: { perSecond: 100, for: 300ms } }
arms:
  once: {}
  again: { retry: { attempts: 10, base: 5ms } }
`;

export function run(cwd, ...args) {
  return tidegauge(['run', ...args, '--no-figures'], { cwd });
}
