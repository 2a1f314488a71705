export const QUEUE = { kind: 'queue', capacity: 1000, whenFull: 'fail-newest' };
export const RETRY = { kind: 'retry', wait: '1s', attempts: 3, destination: 'needs-review' };

/** An envelope with all four fields, as it is written in a scenario. */
export function full(disposition = QUEUE, changes = {}) {
  return {
    signal: [429, 'overload', 'limiter', 'breaker'],
    disposition,
    preserve: ['item', 'position', 'steps'],
    pending: { location: 'open-work', owner: 'operations', alertAfter: '1h' },
    ...changes,
  };
}

export function without(field, envelope = full()) {
  const { [field]: _, ...others } = envelope;
  return { ...others, gaps: [field] };
}
