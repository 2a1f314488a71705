// Logs of a self-hosted server, made one whole step at a time by code that shares nothing with the mock.

import { dice } from './incidents.ts';

export interface Server {
  slots?: number;
  memory?: number;
  maxWaiting?: number;
  patienceMs?: number;
  /** A step alone, and what each other request and each new prompt token add to it. */
  stepMs: number;
  perRequest?: number;
  perInputToken?: number;
  /** How many times slower it is at a moment. */
  slowness?: (nowMs: number) => number;
}

export interface Traffic {
  seconds: number;
  seed: number;
  /** Random arrivals a second at each second, or else users who send as soon as they are answered. */
  rate?: (second: number) => number;
  users?: number;
  isOneSize?: boolean;
}

export interface Call {
  at: number;
  input: number;
  output: number;
  made: number;
  status: number;
  users?: number;
  first?: number;
  end?: number;
}

export function serve(server: Server, { seconds, seed, rate, users, isOneSize }: Traffic): Call[] {
  const { slots = Infinity, memory = Infinity, maxWaiting = Infinity, patienceMs = Infinity } = server;
  const { stepMs, perRequest = 0, perInputToken = 0, slowness = () => 1 } = server;
  const roll = dice(seed);
  const calls: Call[] = [];
  const send = (at: number): void => {
    const [input, output] = isOneSize
      ? [200, 40]
      : [100 + Math.floor(1500 * roll() ** 2), 20 + Math.floor(80 * roll())];
    if (at < seconds * 1000) calls.push({ at, input, output, made: 0, status: 200, users });
  };
  for (let at = 0; rate && at < seconds; at -= Math.log(1 - roll()) / rate(at)) send(at * 1000);
  for (let user = 0; user < (users ?? 0); user++) send(user / 2);

  let [waiting, running]: [Call[], Call[]] = [[], []];
  const refuse = (call: Call, end: number): unknown => Object.assign(call, { status: 503, end });
  const fits = (call: Call): boolean =>
    running.length < slots &&
    [...running, call].reduce((held, each) => held + each.input + each.output, 0) <= memory;
  for (let [now, next] = [0, 0]; next < calls.length || running.length + waiting.length > 0; ) {
    if (running.length + waiting.length === 0) now = Math.max(now, calls[next]?.at ?? 0);
    for (const call of waiting) if (now > call.at + patienceMs) refuse(call, call.at + patienceMs + 3);
    waiting = waiting.filter(({ end }) => end === undefined);
    while (waiting[0] && fits(waiting[0])) running.push(waiting.shift() as Call);
    for (let call = calls[next]; call && call.at <= now; call = calls[++next]) {
      if (waiting.length === 0 && fits(call)) running.push(call);
      else if (waiting.length < maxWaiting) waiting.push(call);
      else refuse(call, call.at + 3);
    }
    const prompts = running.reduce((all, call) => all + (call.made ? 0 : call.input), 0);
    const usual = stepMs + perRequest * Math.max(0, running.length - 1) + perInputToken * prompts;
    now += usual * slowness(now) * (0.8 + 0.4 * roll());
    for (const call of running) {
      call.first ??= now;
      if (++call.made < call.output) continue;
      call.end = now;
      if (users) send(now + 1);
    }
    running = running.filter(({ end }) => end === undefined);
  }
  return calls;
}

/** Each number of users in turn for ten seconds, with a second's rest after it. */
export function ramp(server: Server, levels: number[], seed: number): Call[] {
  let from = 0;
  return levels.flatMap((users) => {
    const calls = serve(server, { seconds: 10, seed: seed + users, users, isOneSize: true }).map((call) => ({
      ...call,
      at: from + call.at,
      first: call.first && from + call.first,
      end: from + (call.end as number),
    }));
    from = Math.max(...calls.map(({ end }) => end)) + 1000;
    return calls;
  });
}

export function csvOf(calls: Call[], without: string[] = []): string {
  const rows = calls.map(({ at, status, input, output, users, first, end }) =>
    Object.entries({
      timestamp: new Date(Date.UTC(2026, 0, 5) + at).toISOString(),
      status,
      input_tokens: input,
      output_tokens: status === 200 ? output : '',
      ttft_ms: first === undefined ? '' : (first - at).toFixed(1),
      latency_ms: ((end as number) - at).toFixed(1),
      ...(users && { concurrency: users }),
    }).filter(([name]) => !without.includes(name)),
  );
  const header = (rows[0] ?? []).map(([name]) => name);
  return [header, ...rows.map((row) => row.map(([, value]) => value))].join('\n');
}
