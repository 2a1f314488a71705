import { Ledger } from '../../mock-provider/ledger.ts';
import type { Fields } from '../results/tables.ts';
import type { NamedProvider } from '../scenario/providers.ts';
import type { StepScript } from './step-script.ts';

export type Bill = Omit<Fields<'providers'>, 'run' | 'seed' | 'provider'>;

const NO_LEDGERS: Ledger[] = [];

/** The ledgers that the providers write the measured requests to: the run's, and one for each of them. */
export class Accounts {
  readonly total = new Ledger();
  private readonly ledgers: Ledger[][];

  constructor(private readonly providers: NamedProvider[]) {
    this.ledgers = providers.map(({ name }) => (name ? [this.total, new Ledger()] : [this.total]));
  }

  /** A request that names no job cannot be told to be of the warm-up, so it counts. */
  ledgersFor(provider: number, script: StepScript | undefined): Ledger[] {
    return script?.isWarmup ? NO_LEDGERS : (this.ledgers[provider] as Ledger[]);
  }

  /** Undefined unless the scenario names its providers. */
  byProvider(): Record<string, Bill> | undefined {
    const bills = this.providers.flatMap((provider, index) => {
      const ledger = this.ledgers[index]?.[1];
      return ledger ? [[provider.name, billOf(ledger, [provider])]] : [];
    });
    return bills.length > 0 ? Object.fromEntries(bills) : undefined;
  }
}

/** `providers` are those that write to the ledger. */
export function billOf(ledger: Ledger, providers: NamedProvider[]): Bill {
  return {
    requests: ledger.requests,
    rejected: ledger.rejected,
    billed: ledger.billed,
    billed_tokens: ledger.inputTokens + ledger.outputTokens,
    cached_tokens: providers.some(({ settings }) => settings.cache) ? ledger.cachedTokens : undefined,
    cost: providers.some(({ settings }) => settings.price) ? Number(ledger.cost.toPrecision(12)) : undefined,
  };
}
