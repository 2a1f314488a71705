import { type Command, InvalidArgumentError } from 'commander';
import { formatNumber, formatShare, formatValue } from '../../engine/results/format.ts';
import { ROLES } from '../../runner/logs/formats.ts';
import type { CheckedMetric, IntervalEstimate } from '../../tools/fit/check.ts';
import { type Fit, type FitOptions, fit } from '../../tools/fit/fit.ts';
import { oneOf, wholeNumber } from '../arguments.ts';
import { type JsonFlag, paint, plain, print, printJson, table, warn } from '../output.ts';

type Named = FitOptions['named'];
const NAMEABLE = ROLES.filter((role) => role !== 'group' && role !== 'kind');

export function declareFlags(command: Command): void {
  const unit = oneOf('s', 'ms', 'us', 'ns');
  command
    .option('--out <file>', 'the scenario to write, .yaml or .json', 'fitted.yaml')
    .option('--force', 'replace the scenario and its plot if they exist')
    .option('--by <column>', 'fit a provider for each value of this column')
    .option(
      '--column <role=name>',
      `say what a column holds: ${NAMEABLE.join(', ')}; repeatable`,
      namedColumn,
    )
    .option('--time-unit <unit>', 'of timestamps that are numbers: s, ms, us or ns', unit)
    .option('--duration-unit <unit>', 'of latencies and times to the first token', unit)
    .option('--date-order <order>', 'of dates such as 01/02/2024: dmy or mdy', oneOf('dmy', 'mdy'))
    .option('--decimal-mark <mark>', 'of numbers such as 1,234: . or ,', oneOf('.', ','))
    .option('--seed <n>', "chooses the check's halves and its draws", wholeNumber(0), 1);
}

function namedColumn(text: string, earlier: Named = {}): Named {
  const [, typed, name] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  const role = NAMEABLE.find((each) => each.toLowerCase() === typed?.trim().toLowerCase());
  if (role) return { ...earlier, [role]: name };
  throw new InvalidArgumentError(`It must be like latency=took_ms, with one of: ${NAMEABLE.join(', ')}.`);
}

export default async function fitLog(
  log: string,
  flags: FitOptions & JsonFlag & { column?: Named },
): Promise<void> {
  const result = await fit(log, { ...flags, named: flags.column });
  if (flags.json) printJson(result);
  else printFit(result);
  for (const warning of result.warnings) warn(warning);
}

function printFit({ summary, providers, metTarget, verdict, warnings, scenario, plots }: Fit): void {
  print(plain(summary));
  for (const { name, check } of providers) {
    if (!check) continue;
    const halves = `fitted on ${formatNumber(check.fittedOn)} requests, against the other ${formatNumber(check.heldOut)}`;
    print(`\n${paint('bold', name ?? 'Check')}: ${halves}, with 95% intervals`);
    print(table(['', 'observed', 'simulated', 'off by', ''], check.comparisons.map(rowOf)));
  }
  print(`\n${paint(metTarget && warnings.length === 0 ? 'green' : 'yellow', `${verdict}.`)}`);
  if (plots.length > 0) print(plain(`Plot: ${plots.join(', ')}`));
  print(plain(`Wrote ${scenario}, fitted on the whole log. Run it as it is: tidegauge run ${scenario}`));
}

function rowOf({ metric, observed, simulated, error, verdict }: CheckedMetric): string[] {
  const spell = (value: number | undefined): string =>
    value === undefined ? '?' : metric === 'error_rate' ? formatShare(value) : formatValue(value, 'ms');
  const cell = ({ value, low, high }: IntervalEstimate): string =>
    `${spell(value)} [${spell(low)}, ${spell(high)}]`;
  const offBy = error === undefined ? '' : `${error < 0 ? '' : '+'}${(error * 100).toFixed(1)}%`;
  const name = metric.replace(/_ms$/, '').replaceAll('_', ' ');
  return [name, cell(observed), cell(simulated), offBy, verdict === 'miss' ? paint('red', 'MISS') : verdict];
}
