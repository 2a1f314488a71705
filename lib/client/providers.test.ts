// createClient with several providers, over real sockets against our mocks.

import { describe, expect, test } from 'vitest';
import { ANSWER, onStage } from '../../mock-provider/testing/stage.ts';
import { InputError } from '../input/errors.ts';
import { createClient } from './client.ts';
import { Fleet } from './fleet.ts';

const HELLO = { messages: [{ role: 'user', content: 'Hello' }] };
const at = ({ url }, apiKey = 'dummy') => ({ baseURL: `${url}/v1`, apiKey });

/** Each stage fails the test if a request to it is left open, or a timer on its clock. */
const onTwo = (first, second, play) =>
  onStage({ transport: 'http' }, { answer: ANSWER, ...first }, (main) =>
    onStage({ transport: 'http' }, { answer: ANSWER, ...second }, (spare) => play(main, spare)),
  );

test('fails over to a provider with its own key, model and dialect, and then leaves the first alone', () =>
  onTwo({ apiKey: 'key-1', faults: [{ status: 503 }] }, { apiKey: 'key-2' }, async (main, spare) => {
    const sent = [];
    const spy = (url, init) => {
      sent.push([url, JSON.parse(init.body).model, JSON.stringify(init.headers).match(/key-\d/g)]);
      return fetch(url, init);
    };
    const providers = {
      main: { ...at(main, 'key-1'), model: 'one', fetch: spy },
      spare: { ...at(spare, 'key-2'), model: 'two', dialect: 'anthropic', fetch: spy },
    };
    const chat = createClient({ providers, route: { to: ['main', 'spare'], cooldown: '1h' } }, main.clock);
    expect([await chat(HELLO), await chat(HELLO)]).toMatchObject([
      { kind: 'complete' },
      { kind: 'complete' },
    ]);
    const toSpare = [`${spare.url}/v1/messages`, 'two', ['key-2']];
    expect(sent).toEqual([[`${main.url}/v1/chat/completions`, 'one', ['key-1']], toSpare, toSpare]);
  }));

test.each([true, false])('a losing hedge leaves no timer, slot or socket, with stream: %s', (stream) =>
  onTwo({ firstTokenDelay: '1h', afterDisconnect: 'stop' }, {}, async (main, spare) => {
    // The copy is held until the original has arrived, so that there is a socket to leave.
    const held = (url, init) =>
      main.until(() => main.exchanges.length > spare.exchanges.length).then(() => fetch(url, init));
    const chat = createClient(
      {
        providers: { main: at(main), spare: { ...at(spare), fetch: held } },
        route: { to: ['main', 'spare'] },
        hedge: { after: '5ms' },
        gate: 1,
        timeout: { total: '1h' },
        stream,
      },
      main.clock,
    );
    for (const calls of [1, 2]) {
      let shown = '';
      const outcome = await chat({ ...HELLO, onText: (text) => (shown = text) });
      expect(outcome).toMatchObject({ kind: 'complete', text: shown });
      await main.until(() => main.provider.inflight === 0);
      expect([main.exchanges.length, main.clock.pendingTimers]).toEqual([calls, 0]);
    }
  }),
);

test('the clients of a fleet share a share of the limit', () =>
  onStage({ transport: 'http' }, {}, async (stage) => {
    const limiter = { rpm: '50%', shared: true, whenFull: 'refuse' };
    const options = { ...at(stage), limits: { rpm: 4 }, limiter, fleet: new Fleet() };
    const outcomes = await Promise.all([1, 2, 3].map(() => createClient(options)(HELLO)));
    expect(outcomes.map(({ kind, cause }) => cause?.type ?? kind)).toEqual([
      'complete',
      'complete',
      'limiter',
    ]);
  }));

test.each(['openai', 'anthropic'])("follows the mock's %s headers without a refusal", (dialect) =>
  onStage({ transport: 'memory' }, { limits: { rpm: 20 } }, async (stage) => {
    const chat = createClient(
      { ...at(stage), fetch: stage.fetch, dialect, limiter: { follow: true } },
      stage.clock,
    );
    const outcomes = await Promise.all(Array.from({ length: 40 }, () => chat(HELLO)));
    expect(outcomes.filter(({ kind }) => kind !== 'complete')).toEqual([]);
    // 19 at once, and the other 21 at one in 3 s.
    expect(stage.clock.now()).toBeLessThan(70_000);
  }),
);

test("a chat's priority and class reach the policies", () =>
  onStage({ transport: 'memory' }, {}, async (stage) => {
    const options = { ...at(stage), fetch: stage.fetch, gate: 1, classes: { hasty: { deadline: '1ms' } } };
    const chat = createClient(options, stage.clock);
    const ended = [];
    const chats = [{}, {}, { priority: 1 }, { class: 'hasty' }];
    await Promise.all(chats.map((keys, index) => chat({ ...HELLO, ...keys }).then(() => ended.push(index))));
    expect(ended).toEqual([3, 0, 2, 1]);
  }));

describe('refuses, with the place and the remedy', () => {
  const main = at({ url: 'http://127.0.0.1:1' });
  const providers = { main };
  test.each([
    [{ providers, route: { to: ['mian'] } }, 'route.to.0: there is no provider "mian": choose from main'],
    [{ ...main, route: { to: ['main'] } }, 'name each under providers'],
    [{ providers, route: { to: [] } }, 'route.to: leads nowhere'],
    [{ providers, route: { to: ['main', 'main'] } }, 'use retry'],
    [
      { providers, route: { to: ['main'], weights: { other: 1 } } },
      'route.weights.other: is not on the route',
    ],
    [{ providers, route: { to: ['main'], policies: { other: {} } } }, 'route.policies.other: is not on'],
    [
      { providers, limiter: { tpm: '95%' } },
      'limiter.tpm: 95% is a share of a limit that provider "main" does not',
    ],
    [{ providers, classes: { chat: { limiter: { rpm: '5%' } } } }, 'classes.chat.limiter.rpm: 5% is a share'],
    [{ ...main, limits: { rpm: 10 }, limiter: { rpm: '1%' } }, 'raise the share'],
    [{ ...main, limiter: { rpm: 'most' } }, 'such as 95%'],
    [{ ...main, limiter: { rpm: 1, roundTrip: '1ms' } }, 'limiter.roundTrip: needs shared: true'],
    [{ ...main, hedge: { after: '95%' } }, 'such as p95'],
    [{ providers: { main: { baseURL: main.baseURL } } }, 'providers.main.apiKey'],
  ])('%j', (options, message) => {
    expect(() => createClient(options)).toThrow(InputError);
    expect(() => createClient(options)).toThrow(message);
  });
});
