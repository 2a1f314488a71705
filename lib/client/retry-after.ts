const AMOUNT = /^\d{1,15}(\.\d{1,15})?$/;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = String.raw`(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d):(?<second>[0-5]\d|60)`;
// The three forms of RFC 9110 §5.6.7, all in UTC. `Date.parse` would read the third as local time.
const DATE_FORMS = [
  String.raw`^[a-z]{3}, (?<day>\d\d?) (?<month>[a-z]{3}) (?<year>\d{4}) ${TIME} GMT$`,
  String.raw`^[a-z]{6,9}, (?<day>\d\d)-(?<month>[a-z]{3})-(?<year>\d\d) ${TIME} GMT$`,
  String.raw`^[a-z]{3} (?<month>[a-z]{3})  ?(?<day>\d\d?) ${TIME} (?<year>\d{4})$`,
].map((form) => new RegExp(form, 'i'));

const SPAN = /^(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s)?(?:([\d.]+)ms)?$/;

type HeaderValue = string | null | undefined;

/** How long the provider asks us to wait, or undefined if it says nothing that can be read. */
export function parseRetryAfter(
  retryAfter: HeaderValue,
  retryAfterMs: HeaderValue,
  date: number,
): number | undefined {
  if (retryAfterMs && AMOUNT.test(retryAfterMs)) return Number(retryAfterMs);
  if (!retryAfter) return undefined;
  if (AMOUNT.test(retryAfter)) return Number(retryAfter) * 1000;
  const until = parseHttpDate(retryAfter, date);
  return until === undefined ? undefined : Math.max(0, until - date);
}

/** A time as Go and Google write it: `12ms`, `1.5s`, `6m0s`. */
export function parseSpan(text: HeaderValue): number | undefined {
  const match = text ? SPAN.exec(text) : null;
  if (!match) return undefined;
  const [, hours = 0, minutes = 0, seconds = 0, ms = 0] = match;
  const total = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(ms);
  return Number.isFinite(total) ? total : undefined;
}

function parseHttpDate(text: string, date: number): number | undefined {
  const parts = DATE_FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return undefined;
  const { year = '', month = '', day, hour, minute, second } = parts;
  const monthIndex = MONTHS.indexOf(month.toLowerCase());
  // A two-digit year means the latest such year that is at most 50 years ahead.
  const latest = new Date(date).getUTCFullYear() + 50;
  const fullYear = year.length === 2 ? latest - ((latest - Number(year)) % 100) : Number(year);
  const midnight = Date.UTC(fullYear, monthIndex, Number(day));
  if (new Date(midnight).getUTCMonth() !== monthIndex) return undefined;
  return midnight + ((Number(hour) * 60 + Number(minute)) * 60 + Number(second)) * 1000;
}
