import { readFile, stat } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import { isJson } from './json-records.ts';
import { MAX_HEADER_LINE, MAX_LINE_LENGTH, MAX_MEGABYTES, MAX_ROWS, TOO_MANY_ROWS } from './limits.ts';

const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;
const TOO_LARGE = `larger than ${MAX_MEGABYTES} MB, the limit. Use a shorter stretch or fewer columns.`;
const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
/** What a file is that starts with these bytes. */
const UNREAD = Object.entries({
  '504b0304': 'a workbook or a zip archive',
  d0cf11e0: 'an Excel workbook',
  '50415231': 'a Parquet file',
});

/** The text of a trace, with "\n" for line ends. What is past a limit is refused here, before any parsing. */
export async function readText(file: string): Promise<string> {
  const refuse = (problem: string): never => {
    throw new InputError(`${file}: the trace file ${problem}`);
  };
  const unreadable = (error: NodeJS.ErrnoException): never =>
    refuse(error.code === 'ENOENT' ? 'does not exist.' : `cannot be read (${messageOf(error)}).`);

  const entry = await stat(file).catch(unreadable);
  if (!entry.isFile())
    refuse(`must be a plain file, not a ${entry.isDirectory() ? 'directory' : 'pipe or device'}.`);
  if (entry.size > MAX_BYTES) refuse(`is ${TOO_LARGE}`);
  const stored = await readFile(file).catch(unreadable);
  const bytes = startsWith(stored, '1f8b') ? unpack(stored, refuse) : stored;
  const [, unread] = UNREAD.find(([start]) => startsWith(bytes, start)) ?? [];
  if (unread) refuse(`is ${unread}. Save its table as CSV or JSON Lines.`);
  const text = new TextDecoder(BYTE_ORDER_MARKS[bytes.toString('hex', 0, 2)]).decode(bytes);
  if (text.includes('\0')) {
    refuse(
      'is binary, or UTF-16 with no byte order mark. Unpack it, or save it as "CSV UTF-8" or JSON Lines.',
    );
  }
  if (text.trim() === '') refuse('is empty.');

  // A JSON array may be one long line, or give each key its own, so its limits apply to its rows.
  if (!isJson(text)) checkLines(text, refuse);
  return text.replace(/\r\n?/g, '\n');
}

function startsWith(bytes: Buffer, hex: string): boolean {
  return bytes.toString('hex', 0, hex.length / 2) === hex;
}

function unpack(packed: Buffer, refuse: (problem: string) => never): Buffer {
  try {
    return gunzipSync(packed, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    return refuse(
      error instanceof RangeError
        ? `unpacks to be ${TOO_LARGE}`
        : `is a damaged gzip file (${messageOf(error)}).`,
    );
  }
}

function checkLines(text: string, refuse: (problem: string) => never): void {
  let [line, lineStart] = [0, 0];
  for (const { index } of text.matchAll(/\r\n?|\n|$/g)) {
    if (++line > MAX_ROWS + MAX_HEADER_LINE + 1) refuse(TOO_MANY_ROWS);
    if (index - lineStart > MAX_LINE_LENGTH) {
      refuse(`has more than ${MAX_LINE_LENGTH.toLocaleString('en')} characters on line ${line}, the limit.`);
    }
    lineStart = index;
  }
}
