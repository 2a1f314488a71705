// Splits a log by the values of a column, and names a provider for each.

import { LIMITS } from '../../engine/scenario/limits.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';

/** Only such a column's values become names. Any other could hold keys, user names or prompts. */
const NAMES_A_PROVIDER = /model|provider|vendor|region|deployment|backend|tier|variant|system$/i;
const IS_PRIVATE = /key|user|prompt|secret|token|param|input|output|message/i;

/** The largest first. */
export function groupsOf(requests: LoggedRequest[], column: string): Map<string, LoggedRequest[]> {
  const byValue = new Map<string, LoggedRequest[]>();
  for (const request of requests) {
    const { group = '' } = request;
    if (!byValue.has(group)) byValue.set(group, []);
    byValue.get(group)?.push(request);
  }
  if (byValue.size > LIMITS.providers) {
    throw new InputError(
      `--by: column "${column}" has ${byValue.size} values; the limit is ${LIMITS.providers}. Choose another column, or filter the log.`,
    );
  }
  const mayShow = NAMES_A_PROVIDER.test(column) && !IS_PRIVATE.test(column);
  const groups = new Map<string, LoggedRequest[]>();
  for (const [value, members] of [...byValue].sort(([, a], [, b]) => b.length - a.length)) {
    let name = mayShow ? nameOf(value) : `group-${groups.size + 1}`;
    while (groups.has(name)) name += `-${groups.size + 1}`;
    groups.set(name, members);
  }
  return groups;
}

/** Safe in a dotted path, a URL, a shell and a spreadsheet. */
function nameOf(value: string): string {
  const name =
    value
      .match(/[a-z\d]+/gi)
      ?.join('-')
      .slice(0, 60) ?? 'unnamed';
  return /^\d/.test(name) ? `provider-${name}` : name;
}
