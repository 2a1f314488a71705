import type { TraceOptions } from '../../engine/scenario/trace.ts';
import type { Column } from './table.ts';

type Order = TraceOptions['dateOrder'];
type Fields = Partial<Record<string, string>>;

// Date.parse will not do: it drops microseconds, guesses the order and applies the machine's zone.
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d{1,12}))?)?`;
const ZONE = String.raw`(?:Z|UTC|GMT)?(?:(?<sign>[+-])(?<zoneHour>[01]?\d):?(?<zoneMinute>[0-5]\d)?)?(?: UTC)?`;
const TIME = String.raw`(?:(?:T|:|,?\s{1,2}| @ )${CLOCK}\s?(?<half>[AP]M)?\s?${ZONE})?`;
const SPELLINGS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<left>\d\d?)[-/.](?<right>\d\d?)[-/.](?<year>\d{4}|\d\d)`,
  String.raw`(?:[a-z]{3}, )?(?<day>\d\d?)[-/ ](?<monthName>[a-z]{3,9})[-/ ](?<year>\d{4})`,
  String.raw`(?<monthName>[a-z]{3,9}) (?<day>\d\d?),? (?<year>\d{4})`,
].map((date) => new RegExp(`^${date}${TIME}$`, 'i'));

const ISO = /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d):([0-5]\d)(?:\.(\d{1,9}))?(Z|[+-][\d:]+|)$/;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** Reads a row's date as nanoseconds since 1970. A date without a zone is in UTC. */
export function dateReader(column: Column, givenOrder: Order): (row: number) => bigint {
  let order = givenOrder;
  const inFull = (row: number): bigint => {
    const fields = fieldsOf(column.cells[row] as string);
    if (!fields)
      throw column.errorAt(row, 'is not a date such as 2024-02-01 18:15:46.68 or 2024-02-01T18:15:46Z.');
    if (fields.left) order ??= inferOrder(column.cells);
    if (fields.left && !order) {
      throw column.errorAt(
        row,
        `could start with the day or the month. Set ${column.setting('dateOrder')} to dmy or mdy.`,
      );
    }
    const ms = wholeSecondsInMs(fields, order);
    if (ms === undefined) {
      const reading = fields.left ? ` when read as ${order} (${column.setting('dateOrder')})` : '';
      throw column.errorAt(row, `is not a real date and time${reading}.`);
    }
    return BigInt(ms) * 1_000_000n + BigInt((fields.fraction ?? '').padEnd(9, '0').slice(0, 9));
  };
  // The calendar is the slow part, and a long log has many rows in each minute.
  const minutes = new Map<string, bigint>();
  return (row) => {
    const [, minute, second, fraction = '', zone] = ISO.exec(column.cells[row] as string) ?? [];
    if (!minute) return inFull(row);
    const within = BigInt(Number(second) * 1e9 + Number(fraction.padEnd(9, '0')));
    const start = minutes.get(minute + zone) ?? inFull(row) - within;
    minutes.set(minute + zone, start);
    return start + within;
  };
}

function fieldsOf(text: string): Fields | undefined {
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text);
    if (match) return match.groups;
  }
  return undefined;
}

/** A day past the 12th tells the order, unless the year has two digits and could be that number itself. */
function inferOrder(cells: string[]): Order {
  for (const text of cells) {
    const { left, right, year } = fieldsOf(text) ?? {};
    if (year?.length !== 4) continue;
    if (Number(left) > 12) return 'dmy';
    if (Number(right) > 12) return 'mdy';
  }
  return undefined;
}

function wholeSecondsInMs(fields: Fields, order: Order): number | undefined {
  const number = (name: string): number => Number(fields[name] ?? 0);
  const { monthName, half, sign } = fields;
  const [dayField, monthField] = !fields.left
    ? ['day', 'month']
    : order === 'dmy'
      ? ['left', 'right']
      : ['right', 'left'];
  const year = number('year') + (fields.year?.length === 2 ? 2000 : 0);
  const month = monthName
    ? MONTHS.findIndex((name) => name.startsWith(monthName.toLowerCase()))
    : number(monthField) - 1;
  const day = new Date(Date.UTC(year, month, number(dayField)));
  // Date.UTC rolls 30 February over into March.
  if (day.getUTCFullYear() !== year || day.getUTCMonth() !== month) return undefined;
  if (number('hour') > (half ? 12 : 23) || number('minute') > 59 || number('second') > 60) return undefined;

  const hour = half ? (number('hour') % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : number('hour');
  const zoneMinutes = (sign === '-' ? -1 : 1) * (number('zoneHour') * 60 + number('zoneMinute'));
  return day.getTime() + ((hour * 60 + number('minute') - zoneMinutes) * 60 + number('second')) * 1000;
}
