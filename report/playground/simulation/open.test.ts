import { expect, test } from 'vitest';
import { recordFor } from '../../../engine/scenario/record.ts';
import { BUILT_INS } from '../../../experiments/index.ts';
import { builtInAsYaml } from '../../../runner/scenario/starter-built-in.ts';
import { withoutDirection } from '../../text/direction.ts';
import { PageVoice } from '../../wording/page-voice.ts';
import { Wording } from '../../wording/wording.ts';
import { choiceIn } from '../page/link.ts';
import { open } from './open.ts';
import { Session } from './session.ts';

const ENGLISH = new Wording('en', () => 0);
const ARABIC = new Wording('ar', () => 0);
const opened = (choice, words = ENGLISH) =>
  open(words, { name: choice.name, isBuiltIn: true }, { settings: [], ...choice }, choice.settings);

async function wordsFor(choice, words = ENGLISH) {
  const { plan, question } = await opened(choice, words);
  const voice = new PageVoice(words, recordFor(plan));
  const named = (block, owners = {}) =>
    Object.keys(owners).map((name) => withoutDirection(voice.label(block, name)));
  const { arms, workload } = plan.scenario;
  return { question, labels: [...named('arms', arms), ...named('workload.classes', workload.classes)] };
}

async function watched(choice, words = ENGLISH) {
  const session = new Session((await opened(choice, words)).plan, words, new AbortController().signal);
  return { session, ...(await session.watch(choice)) };
}

// Release 0.2.0 wrote each link, and its engine gave these figures for the run that it showed.
test.each([
  [
    'name=herd-100&lang=en&set=workload.herd%3D50&set=arms.jitter.retry.backoff%3Dexponential',
    ['242 requests in 65435 ms', '242 requests in 65435 ms'],
  ],
  [
    'name=gate&lang=ar&set=provider.tokenDelay%3D100ms&set=arms.gate.gate%3D2',
    ['100 requests in 13382 ms', '20 requests in 13005 ms'],
  ],
  [
    'name=failover&lang=en&set=arms.capped.route.policies.spare.limiter.rpm%3D180',
    ['426 requests in 25521 ms', '722 requests in 28825 ms', '486 requests in 26121 ms'],
  ],
  [
    'name=gate&lang=en&set=workload.herd%3D7&yaml=eJwdizEOgzAQBHu_Yh9AhZTm_sAjjH1KLBIfLCYRQvf3yDRTzGi2Q_dWrAqmUjWstG_JSsGFZDUdpNZ0CkZ4-BmXt8Xc40uZBQ94iPzs3cQOauMpuBw-YO7mGZveOzz8AS-ZJAw',
    ['16 requests in 4985 ms', '7 requests in 3120 ms'],
  ],
])('a link that was handed out shows the same run: %#', async (fragment, figures) => {
  const { session } = await watched(
    await choiceIn(
      fragment,
      BUILT_INS.map(({ name }) => name),
    ),
  );
  expect(
    // An experiment may have gained arms since.
    session.recordings
      .slice(0, figures.length)
      .map(({ result: { metrics } }) => `${metrics.requests} requests in ${Math.round(metrics.wall_ms)} ms`),
  ).toEqual(figures);
});

test('the watched run outlasts a control, and gives way where the sweep no longer has it', async () => {
  const choice = { name: 'retry-after', run: 2, at: ['workload.herd=20', 'provider.tokenDelay=60ms'] };
  const { run, point, points } = await watched({ ...choice, settings: ['workload.herd=5'] });
  expect([run, points[point].at]).toEqual([2, ['workload.herd=5', 'provider.tokenDelay=60ms']]);
});

test('a value between two stops, or spelled another way, gets a stop in its place', async () => {
  const { controls } = await opened({
    name: 'gate',
    settings: ['workload.herd=55', 'provider.tokenDelay=0.1s'],
  });
  const stops = (index) => controls[index].options.map(({ value }) => value).join(' ');
  expect(stops(0)).toContain('50 55 75');
  expect(stops(2)).toContain('60ms 0.1s 200ms');
});

test.each([
  ['herd-100', ['arms.jitter.retry.backoff=exponential'], 'Jitter switched off'],
  ['herd-100', ['arms.jitter.retry.backoff=full-jitter', 'arms.jitter.retry.base=1s'], 'With jitter'],
  ['herd-100', ['arms.jitter.retry.backoff=constant'], 'With jitter, but with the backoff constant'],
  ['gate', ['arms.gate.gate=7'], 'Gate of 7'],
  ['gate', ['arms.gate.gate=7', 'arms.gate.label=Mine'], 'Mine'],
  ['timeouts', ['arms.deadline.timeout.total=500ms'], 'Deadline of 500 ms'],
])('in %s, %j leaves a true label', async (name, settings, label) => {
  expect((await wordsFor({ name, settings })).labels[1]).toBe(label);
});

test.each(BUILT_INS)('no control of $name turns a label into an identifier', async ({ name, controls }) => {
  const settings = controls.flatMap(({ set, values }) => [set].flat().map((path) => `${path}=${values[0]}`));
  const { labels, question } = await wordsFor({ name, settings }, ARABIC);
  for (const text of [...labels, question])
    expect(text).toMatch(/^(?=.*\p{Script=Arabic})(?!.*(?:\{|لكن مع))/u);
});

test('the heading and the labels follow a control, an edit and a pasted question', async () => {
  const heading = async (choice) => (await wordsFor({ name: 'herd-100', ...choice })).question;
  expect(await heading({ settings: ['workload.herd=50'] })).toContain('a herd of 50');
  const scenario = 'workload: { herd: 5 }\narms: { a: {} }\n';
  expect(await heading({ yaml: `question: Mine\n${scenario}`, settings: ['workload.herd=50'] })).toBe('Mine');
  expect(await heading({ yaml: scenario })).toBeUndefined();
  const yaml = builtInAsYaml('gate').replace('gate: 3', 'gate: 4');
  expect(await wordsFor({ name: 'gate', yaml })).toEqual({
    question: expect.stringContaining('a gate of 4'),
    labels: ['Retry when refused', 'Gate of 4'],
  });
});

test.each(['morning-queue', 'envelope-gaps', 'timeouts', 'broken-stream', 'work-classes'])(
  'the unluckiest clients of %s tell their stories in Arabic',
  async (name) => {
    const { session, replay } = await watched({ name }, ARABIC);
    const steps = BUILT_INS.find((each) => each.name === name).workload;
    const ownWords = JSON.stringify([steps, BUILT_INS.find((each) => each.name === name).arms]);
    for (const arm of replay.arms) {
      const text = (await session.story(arm.name, arm.unluckiest)).flat().join(' ');
      const english = (text.match(/[a-z][a-z-]{3,}/gi) ?? []).filter((word) => !ownWords.includes(word));
      expect(english.filter((word) => !/Retry-After|Node|jitter/.test(word))).toEqual([]);
    }
  },
);
