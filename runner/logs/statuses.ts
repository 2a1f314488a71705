// How each request ended, as an HTTP status.

import { STATUS_CODES } from 'node:http';
import type { Format } from './formats.ts';
import {
  CANCELLED,
  RATE_LIMITED,
  SUCCEEDED,
  UNKNOWN_FAILURE,
  UNREACHED,
  UNREADABLE,
} from './status-codes.ts';
import type { Column, Table } from './table.ts';

const WORDS: [RegExp, number][] = [
  [
    /^(?:[23]\d\d\b.*|(?:status_code_)?(?:ok|unset)|succe\w+|completed?|done|default|debug|warning)$/i,
    SUCCEEDED,
  ],
  [/^(?:stop|length|tool_calls|content_filter)$/i, SUCCEEDED],
  [/rate.?limit|too.?many.?requests|throttl|resource.?exhausted/i, RATE_LIMITED],
  // A connection that broke had been made.
  [/ECONNRESET|disconnect|connection.?(?:reset|aborted|closed)/i, UNKNOWN_FAILURE],
  [
    /ENOTFOUND|EAI_AGAIN|getaddrinfo|gaierror|(?:\b|_)dns(?:\b|_|error)|name.?resolution|no such host/i,
    UNREACHED,
  ],
  [
    /name or service not known|nodename nor servname|(?:not|failed to|unable to) (?:resolve|connect)/i,
    UNREACHED,
  ],
  [/ECONNREFUSED|E(?:HOST|NET)UNREACH|connection.?refused|is unreachable|no route to host/i, UNREACHED],
  [/connect(?:or|ion)?.?error|connect.?time.?out|certificate|handshake/i, UNREACHED],
  [/cancel|abort/i, CANCELLED],
  [/overloaded.?error|^overloaded$/i, 529],
  [/error|fail|time.?out|timed.?out|^(?:0+|-\d+)$/i, UNKNOWN_FAILURE],
];
/** At the start or after a word that announces it, since a message can hold other numbers. */
const HTTP_ERROR = /(?:^|(?:code|status|http|error)\W{1,3})([45]\d\d)\b/i;
const NO_ERROR = /^(?:0|false|f|no|-|ok|success|\[\]|\{\}|[23]\d\d)$/i;
const [YES, NO] = [/^(?:true|t|yes|y|1)$/i, /^(?:false|f|no|n|0)$/i];

const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]|error$/g, '');
/** Some logs give only the reason, as "Service Unavailable" or as a class such as `BadRequestError`. */
const REASONS = new Map(
  Object.entries(STATUS_CODES)
    .filter(([code]) => Number(code) >= 400)
    .map(([code, reason = '']) => [letters(reason), Number(code)]),
);

/** A row's reading of one column, if the row fills it. */
type Reading = (row: number) => number | undefined;

export function readStatuses(table: Table): Uint16Array {
  const { format } = table.layout;
  const columns = table.filled('status');
  const statuses = columns.map((column) => reading(column, statusReader(column, format)));
  const errors = table.filled('error').map((column) => reading(column, errorIn));
  const ownErrors = (format.errors ? table.filled('error') : []).map((column) =>
    reading(column, (text) => format.errors?.find(([pattern]) => pattern.test(text))?.[1]),
  );
  const cancelled = table.column('cancelled')?.cells;
  const outputs = table.filled('outputTokens');
  const statesSuccess = columns[0]?.cells.includes('200');

  return new Uint16Array(table.lines.length).map((_, row) => {
    if (cancelled && YES.test(cancelled[row] as string)) return CANCELLED;
    const [own] = readAll(ownErrors, row);
    if (own) return own;
    const stated = readAll(statuses, row);
    if (stated[0] === UNREADABLE) return UNREADABLE;
    const failures = stated.filter(isFailure);
    // A stream can break after its 200, but a log that says "success" in so many words is believed.
    const isVouchedFor = (): boolean =>
      columns.some(({ cells }) => /^(?!unset|status_code_unset)[a-z]/i.test(cells[row] as string));
    const causes = readAll(errors, row).filter(isFailure);
    if (failures.length > 0 || (causes.length > 0 && !isVouchedFor()))
      return mostTelling([...failures, ...causes]);
    // Where other rows say 200, one with no status and no answer got no response.
    const isUnanswered =
      stated.length === 0 &&
      outputs.length > 0 &&
      outputs.every(({ cells }) => /^0?$/.test(cells[row] as string));
    return statesSuccess && isUnanswered ? UNKNOWN_FAILURE : SUCCEEDED;
  });
}

function readAll(readings: Reading[], row: number): number[] {
  return readings.map((read) => read(row)).filter((status) => status !== undefined);
}

export function isFailure(status: number): boolean {
  return status !== SUCCEEDED && status !== UNREADABLE;
}

/** Gateways give 500 for whatever they cannot name, a provider that they could not reach included. */
function mostTelling(failures: number[]): number {
  const coded = failures.find((status) => status >= 400);
  if (coded && coded !== 500) return coded;
  return failures.includes(UNREACHED) ? UNREACHED : (coded ?? UNKNOWN_FAILURE);
}

/** A long log repeats a few values, so each is read once. */
function reading({ cells }: Column, read: (text: string) => number | undefined): Reading {
  const known = new Map<string, number | undefined>([['', undefined]]);
  return (row) => {
    const text = cells[row] as string;
    // A spreadsheet may save 200 as 200.0 or 2.00E+02.
    if (!known.has(text)) known.set(text, read(Number.isInteger(Number(text)) ? String(Number(text)) : text));
    return known.get(text);
  };
}

function statusReader({ name }: Column, { statuses = {} }: Format): (text: string) => number {
  const marksFailure = /err|fail/i.test(name);
  const isFlag = marksFailure || /succe|ok$/i.test(name);
  return (text) => {
    if (Object.hasOwn(statuses, text)) return statuses[text] as number;
    const isAnswer = isFlag ? YES.test(text) || NO.test(text) : /^(?:true|false)$/i.test(text);
    if (isAnswer) return YES.test(text) === marksFailure ? UNKNOWN_FAILURE : SUCCEEDED;
    // Every vendor has its own words for why an answer ended.
    return statusIn(text) || (/^(?:finish|stop).?reason$/i.test(name) ? SUCCEEDED : UNREADABLE);
  };
}

function errorIn(text: string): number {
  if (NO_ERROR.test(text)) return SUCCEEDED;
  const status = statusIn(text);
  return isFailure(status) ? status : UNKNOWN_FAILURE;
}

function statusIn(text: string): number {
  const code = HTTP_ERROR.exec(text)?.[1] ?? REASONS.get(letters(text));
  return code ? Number(code) : (WORDS.find(([word]) => word.test(text))?.[1] ?? UNREADABLE);
}
