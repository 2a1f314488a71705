/** Well above real use. `docs/scenarios.md` states them. */
export const LIMITS = {
  fileBytes: 256 * 1024,
  nesting: 20,
  aliases: 1000,
  /** In one run, counting each step of a job. How many can be open at once depends on the memory too. */
  jobs: 5_000_000,
  tokens: 10_000_000,
  runs: 10_000,
  arms: 100,
  providers: 20,
  steps: 20,
  /** The calls of one step. */
  parallel: 100,
  clients: 10_000,
  users: 100_000,
  /** In one conversation. */
  turns: 1000,
  sweepPoints: 1000,
  /** Sweep points × arms × runs. */
  totalRuns: 200_000,
};

export function count(value: number): string {
  return Math.round(value).toLocaleString('en');
}
