import * as z from 'zod';

const LOG_WORD = /^((sys)?log(s|ged|ger|ging|files?)?|stdout|stderr)$/i;

/** Of a location, an owner, a destination or a tag. */
export const name = z.string().max(200).regex(/\S/, 'must not be empty');

/** Goes by whole words, so `app.log` and `errorLogs` are logs, and `backlog` and `login-queue` are not. */
export function isLog(location: string): boolean {
  return location.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((word) => LOG_WORD.test(word));
}
