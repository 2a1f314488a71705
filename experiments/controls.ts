// The playground's controls that several experiments share. Their Arabic was written by a language model.

import type { Control } from '../engine/scenario/controls.ts';

type Rewording = Pick<Control, 'labels' | 'question'>;

/** Every label stays as it is when the control moves, unless `rewording` gives another. */
export function control(
  en: string,
  ar: string,
  set: Control['set'],
  values: Control['values'],
  rewording: Rewording = {},
): Control {
  return { label: { en, ar }, set, values, labels: {}, ...rewording };
}

/** For a control whose value is in the label of the arm that it sets. A `#` in the new label stands for the value. */
export function relabelling(moved: Control, en: string, ar: string): Control {
  const [path = ''] = [moved.set].flat();
  const label = { en: en.replace('#', `{${path}}`), ar: ar.replace('#', `{${path}}`) };
  return { ...moved, labels: { [path.split('.')[1] as string]: label } };
}

/** The width of the arm `gate`. */
export function gateWidth(values: number[], rewording?: Rewording): Control {
  const width = control('Gate', 'بوابة التزامن', 'arms.gate.gate', values, rewording);
  return relabelling(width, 'Gate of #', 'بوابة تزامن سعتها #');
}

function onOff(en: string, ar: string, set: Control['set'], values: Control['values']): Control {
  const names = [
    { en: 'Off', ar: 'لا' },
    { en: 'On', ar: 'نعم' },
  ];
  return { ...control(en, ar, set, values), names };
}

/** The same key in each of these arms. */
export function inArms(arms: string[], key: string): string[] {
  return arms.map((arm) => `arms.${arm}.${key}`);
}

export const SHORT_TIMES = ['50ms', '100ms', '200ms', '300ms', '500ms', '750ms', '1s', '2s', '3s', '5s'];
export const LONG_TIMES = ['500ms', '1s', '2s', '3s', '4s', '5s', '6s', '8s', '10s', '30s'];
export const FEW = [1, 2, 3, 4, 5, 6, 8, 10];

export const CLIENTS = control(
  'Clients',
  'العملاء',
  'workload.herd',
  [1, 5, 10, 20, 30, 50, 75, 100, 150, 200],
);
export const SLOTS = control('Provider’s slots', 'خانات المزوّد', 'provider.concurrency', [...FEW, 15, 20]);
export const TOKEN_SPEED = control(
  'Time for each token',
  'زمن كل token',
  'provider.tokenDelay',
  [1, 2, 5, 9, 20, 40, 60, 100, 200, 400].map((ms) => `${ms}ms`),
);
export const ANSWER_LENGTH = control(
  'Tokens in an answer',
  'طول الإجابة بالـ tokens',
  'workload.outputTokens',
  [5, 13, 25, 50, 80, 150, 300],
);
export const TRAFFIC = control(
  'Traffic, times the usual',
  'الحمل، بمضاعفات المعتاد',
  'workload.scale',
  [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2],
);

export function backoff(set: Control['set']): Control {
  return control('First backoff', 'التراجع الأول', set, ['10ms', '20ms', ...SHORT_TIMES]);
}

export function attempts(set: Control['set']): Control {
  return control('Attempts', 'المحاولات', set, FEW);
}

const HERD_ARMS = ['no-jitter', 'jitter'];
const JITTER = onOff(
  'Jitter in the second panel',
  'الـ jitter في اللوحة الثانية',
  'arms.jitter.retry.backoff',
  ['exponential', 'full-jitter'],
);

/**
 * `question` takes the place of one that names the clients or the slots. `obeying` are further arms, which
 * always obey Retry-After.
 */
export function herdControls(question: Control['question'], obeying: string[] = []): Control[] {
  const [en, ar] = obeying.length > 0 ? [' in the first two panels', ' في اللوحتين الأوليين'] : ['', ''];
  return [
    { ...CLIENTS, question },
    { ...SLOTS, question },
    TOKEN_SPEED,
    backoff(inArms([...HERD_ARMS, ...obeying], 'retry.base')),
    relabelling(JITTER, 'Jitter switched off', 'الـ jitter مُطفأ'),
    onOff(`Obey Retry-After${en}`, `اتباع Retry-After${ar}`, inArms(HERD_ARMS, 'retry.retryAfter'), [
      'ignore',
      'floor',
    ]),
  ];
}
