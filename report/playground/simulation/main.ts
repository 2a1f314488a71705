// The worker that runs the engine. A new choice cancels whatever it was doing for the last.

import { messageOf } from '../../../lib/input/errors.ts';
import { Wording } from '../../figures/figures.ts';
import type { Language } from '../../wording/wording.ts';
import { textMeasurer } from '../fonts.ts';
import type { Numbered, Question, SimulationMessage, WorkerSetup } from '../messages.ts';
import { errorInArabic } from './arabic-errors.ts';
import { inLineOrder } from './line-order.ts';
import { Obstacle, obstacleTo } from './obstacles.ts';
import { commandFor, open } from './open.ts';
import { Session } from './session.ts';

let language: Language;
let wording: Promise<Wording>;
let current = new AbortController();
let session: Session | undefined;
let command = '';

async function* answersTo(question: Question): AsyncGenerator<SimulationMessage | undefined> {
  if (question.kind === 'choose') yield* choose(question);
  else if (question.kind === 'controls') {
    // The page already shows a problem, and another would only hide it.
    const opened = await open(await wording, question.offer, question.choice, question.stops).catch(
      () => undefined,
    );
    yield opened && { kind: 'controls', controls: opened.controls, question: opened.question };
  } else if (!session) return;
  else if (question.kind === 'watch') yield await session.watch(question.watched);
  else if (question.kind === 'csv') yield { kind: 'csv', text: session.csv() };
  else yield { kind: 'story', rows: await session.story(question.arm, question.job) };
}

async function* choose({
  offer,
  choice,
  stops,
}: Question & { kind: 'choose' }): AsyncGenerator<SimulationMessage | undefined> {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  session = undefined;
  command = commandFor(offer, choice);
  // While a slider is dragged, choices queue up. This lets the later ones in, so that only the last is planned.
  await new Promise((resolve) => setTimeout(resolve));
  const words = await wording;
  signal.throwIfAborted();
  const { plan, ...shown } = await open(words, offer, choice, stops);
  yield { kind: 'controls', ...shown };
  yield { kind: 'planned', command };
  const obstacle = obstacleTo(plan);
  if (obstacle) throw obstacle;
  const own = new Session(plan, words, signal);
  yield await own.watch(choice);
  signal.throwIfAborted();
  session = own;
  for await (const results of own.fillIn()) yield { kind: 'results', results };
}

self.onmessage = async ({ data }: MessageEvent<WorkerSetup | Numbered<Question>>) => {
  if ('fonts' in data) {
    language = data.language;
    wording = textMeasurer(data.fonts).then((measure) => new Wording(data.language, measure));
    return;
  }
  const send = (answer: SimulationMessage): void => postMessage({ ...answer, turn: data.turn });
  try {
    for await (const answer of answersTo(data)) if (answer) send(answer);
  } catch (error) {
    const message = inLineOrder(messageOf(error));
    send({
      kind: 'problem',
      message: language === 'ar' ? errorInArabic(message) : message,
      obstacle: error instanceof Obstacle ? { kind: error.kind, command } : undefined,
    });
  }
};
