import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { ANSWER_LENGTH, TOKEN_SPEED } from './controls.ts';
import { claimsOf, figuresWith, setUp } from './shared.ts';

const caption = setUp(
  'chapter',
  'One call, 13 tokens, 60 ms a token.',
  'استدعاء واحد، وإجابة من 13 token، و60 ms لكل token.',
);

export default {
  name: 'streaming',
  question: {
    en: 'How much sooner does a streamed answer show its first word?',
    ar: 'كم يُعجّل البث ظهور أول كلمة من الإجابة؟',
  },
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: {
    blocking: { label: { en: 'Blocking', ar: 'استدعاء حاجب' }, stream: false },
    streaming: { label: { en: 'Streaming', ar: 'البث' }, stream: true },
  },
  claims: claimsOf('chapter', [
    {
      id: 'blocking-first',
      text: {
        en: 'A blocking call shows its first word after 791 ms',
        ar: 'يُظهر الاستدعاء الحاجب أول كلمة بعد 791 ms',
      },
      arm: 'blocking',
      metric: 'first_visible_ms',
      published: 791,
    },
    {
      id: 'blocking-complete',
      text: { en: 'A blocking call is complete after 791 ms', ar: 'يكتمل الاستدعاء الحاجب بعد 791 ms' },
      arm: 'blocking',
      metric: 'wall_ms',
      published: 791,
    },
    {
      id: 'streaming-first',
      text: { en: 'A stream shows its first word after 65 ms', ar: 'يُظهر البث أول كلمة بعد 65 ms' },
      arm: 'streaming',
      metric: 'first_visible_ms',
      published: 65,
    },
    {
      id: 'streaming-complete',
      text: { en: 'A stream is complete after 793 ms', ar: 'يكتمل البث بعد 793 ms' },
      arm: 'streaming',
      metric: 'wall_ms',
      published: 793,
    },
    {
      id: 'sooner',
      text: { en: 'Streaming reaches the first word 12× sooner', ar: 'يصل البث إلى أول كلمة أسرع 12 مرة' },
      arm: 'blocking',
      metric: 'first_visible_ms',
      dividedBy: { arm: 'streaming' },
      published: 12,
    },
  ]),
  controls: [TOKEN_SPEED, ANSWER_LENGTH],
  figures: figuresWith(caption, [
    {
      form: 'words',
      title: {
        en: 'Streaming shows the first word 13× sooner, and ends at the same time',
        ar: 'البث يُظهر أول كلمة أسرع 13 مرة، وينتهي في الوقت نفسه',
      },
    },
    {
      form: 'runs',
      metrics: ['first_visible_ms', 'wall_ms'],
      title: {
        en: 'Streaming shortens the wait for the first word, not for the last',
        ar: 'البث يقصّر انتظار أول كلمة، لا آخرها',
      },
    },
  ]),
} satisfies ScenarioInput;
