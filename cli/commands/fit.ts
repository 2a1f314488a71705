import { type Command, InvalidArgumentError } from 'commander';
import { ROLES } from '../../runner/logs/roles.ts';
import { fitAnswer } from '../../tools/fit/answer.ts';
import { type FitOptions, fit } from '../../tools/fit/fit.ts';
import { oneOf, wholeNumber } from '../arguments.ts';
import { deliver, type FormatFlags, refuseTwoFormats } from '../output.ts';

type Named = FitOptions['named'];
const NAMEABLE = ROLES.filter((role) => role !== 'group');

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
    .option(
      '--refused <fate>',
      'what became of 429s, if the log has no ids: retried or dropped',
      oneOf('retried', 'dropped'),
    )
    .option('--slots <n>', 'how many requests the server works on at once, if you know', wholeNumber(1))
    .option(
      '--like <server>',
      'the server, for what it does when a client leaves: vllm or llama.cpp',
      oneOf('vllm', 'llama.cpp'),
    )
    .option('--time-unit <unit>', 'of timestamps that are numbers: s, ms, us or ns', unit)
    .option('--duration-unit <unit>', 'of latencies and times to the first token', unit)
    .option('--date-order <order>', 'of dates such as 01/02/2024: dmy or mdy', oneOf('dmy', 'mdy'))
    .option('--decimal-mark <mark>', 'of numbers such as 1,234: . or ,', oneOf('.', ','))
    .option('--seed <n>', "chooses the check's halves and its draws", wholeNumber(0), 1)
    .option('--verbose', 'show every figure of the check, with its interval')
    .option('--markdown', 'print the answer as Markdown');
}

function namedColumn(text: string, earlier: Named = {}): Named {
  const [, typed, name] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  const role = NAMEABLE.find((each) => each.toLowerCase() === typed?.trim().toLowerCase());
  if (role) return { ...earlier, [role]: name };
  throw new InvalidArgumentError(`It must be like latency=took_ms, with one of: ${NAMEABLE.join(', ')}.`);
}

export default async function fitLog(
  logs: string[],
  flags: FitOptions & FormatFlags & { column?: Named; verbose?: boolean },
): Promise<void> {
  refuseTwoFormats(flags);
  const result = await fit(logs, { ...flags, named: flags.column });
  deliver(fitAnswer(result, flags), flags, result);
}
