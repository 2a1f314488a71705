import { expect, test } from 'vitest';
import { check } from '../../lib/input/check.ts';
import { envelopeOptions } from './envelope.ts';
import { full, QUEUE, RETRY, without } from './testing/envelopes.ts';

const reading = (envelope) => () => check(envelopeOptions, envelope);
const at = (location) => full(QUEUE, { pending: { location, owner: 'me', alertAfter: '1m' } });

test.each([
  ['signal', 'every refusal is a plain failure'],
  ['disposition', 'logged as handled and dropped'],
  ['preserve', 'a crash loses every open item'],
  ['pending', 'nobody can see open work'],
])('an envelope without %s is refused with the cost, unless that gap is deliberate', (field, cost) => {
  const gapped = without(field);
  const message = new RegExp(`^${field}: is missing: .*${cost}.*list ${field} under gaps$`);
  expect(reading({ ...gapped, gaps: [] })).toThrow(message);
  expect(reading({ ...gapped, gaps: [field === 'signal' ? 'pending' : 'signal'] })).toThrow(message);
  expect(reading(gapped)).not.toThrow();
});

test.each([
  'logs',
  'Log',
  'the error log',
  '/var/log/worker',
  'app.log',
  'errorLogs',
  'logger',
  'syslog',
  'stderr',
])('%s is not a pending location', (location) => {
  expect(reading(at(location))).toThrow('pending: is a log, which does not count');
  expect(reading({ ...at(location), gaps: ['pending'] })).not.toThrow();
});

test.each(['backlog', 'catalog-updates', 'login-queue', 'Logistics board', 'قائمة الانتظار'])(
  '%s is one',
  (location) => {
    expect(reading(at(location))).not.toThrow();
  },
);

test.each([
  [{ pending: 'logs' }, 'pending: is a log, which does not count'],
  [{ pending: { location: 'logs' } }, 'pending: is a log, which does not count'],
  [{ pending: { location: 'board' } }, 'pending: has no owner and no alertAfter'],
  [{ pending: { location: ' ' } }, 'pending.location: must not be empty'],
  [{ pending: { location: 'board', ownr: 'me' } }, 'Did you mean "owner"?'],
  [{ preserve: ['steps'] }, 'preserve: leaves out the item'],
  [{ signal: [401] }, 'signal.0: unknown value 401'],
  [{ signal: [] }, 'signal: must not be empty'],
  [{ disposition: { ...RETRY, destination: undefined } }, 'disposition.destination: is missing'],
  [{ disposition: { ...RETRY, destination: 'error-log' } }, 'disposition.destination: is a log'],
  [{ disposition: { ...QUEUE, whenFull: undefined } }, 'one of fail-newest, fail-oldest'],
  [{ disposition: { kind: 'defer' } }, 'one of schedule, trigger, person'],
  [{ disposition: { kind: 'qeue' } }, 'Did you mean "queue"?'],
  [{ disposition: { kind: 'degrade', tag: 'cheap', model: 'small' } }, 'unknown key "model"'],
])('%j is refused', (changes, message) => {
  expect(reading(full(QUEUE, changes))).toThrow(message);
});
