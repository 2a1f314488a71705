// One arm of the animation: its clients, their counts, the provider's gauges and the requests over time.

import { formatNumber, formatValue } from '../../../engine/results/format.ts';
import {
  countUpTo,
  peakOf,
  type ReplayedArm,
  type ReplayedClass,
  STATES,
  type Steps,
  stepAt,
  thinned,
} from '../replay.ts';
import { button, type DomChild, div, element, type Part, setText } from './dom.ts';
import { faultBands, faultList } from './faults.ts';
import { BINS, isShared, type Mark, requestsByBin, type Scale } from './scale.ts';
import { filled, type Words } from './words.ts';

const MOST_SLOTS_APART = 30;

/** The style sheet's width for a phone, where marks large enough to tap leave room for this many. */
const PHONE = '(max-width: 620px)';
const MOST_MARKS_ON_A_PHONE = 56;
const ENDS: Mark[] = ['completed', 'degraded', 'failed', 'lost'];

type OnChoose = (job: number, classLabel: string, mark: HTMLElement) => void;

export function armPanel(words: Words, arm: ReplayedArm, scale: Scale, onChoose: OnChoose): Part {
  const over = element('span', { class: 'over' }, filled(words.over, { time: formatValue(arm.endMs, 'ms') }));
  const falsely =
    arm.falseCompletions > 0 &&
    element('b', { class: 'worse' }, filled(words.falselyDone, { count: arm.falseCompletions }));
  const counts = scale.marks.map((mark) => count(words[mark], mark, arm.counts[mark]));
  const gauges = [
    ...(scale.mostBusy > 0 ? arm.providers : []).map(({ name, slots, busy }) =>
      gauge(
        [slots ? words.slots : words.busy, name && element('bdi', {}, ` (${name})`)],
        busy,
        slots ?? scale.mostBusy,
        slots,
      ),
    ),
    ...(scale.longestProviderQueue > 0 ? arm.providers : []).map(({ name, queued }) =>
      gauge(
        [words.providerQueue, name && element('bdi', {}, ` (${name})`)],
        queued,
        scale.longestProviderQueue,
      ),
    ),
    ...(scale.longestQueue > 0 ? [gauge([words.queue], arm.counts.waiting, scale.longestQueue)] : []),
    ...(scale.largestBill > 0 ? [gauge([words.bill], arm.billedTokens, scale.largestBill)] : []),
    requests(words, arm, scale),
  ];
  const drawn = matchMedia(PHONE).matches
    ? thinned(arm.classes, MOST_MARKS_ON_A_PHONE, arm.unluckiest)
    : arm.classes;
  const shown = drawn.reduce((sum, { jobs }) => sum + jobs.length, 0);
  const size = shown <= 10 ? 'few' : shown > 100 ? 'many' : '';
  const clients = drawn.flatMap((each) => [
    ...(drawn.length > 1 ? [classHeading(words, each)] : []),
    clientGrid(words, arm.label, each, size, onChoose),
  ]);
  const unluckiest = button(
    words.unluckiest,
    () => root.querySelector<HTMLElement>(`[data-job="${arm.unluckiest}"]`)?.click(),
    { class: 'unluckiest', hidden: arm.unluckiest === undefined },
  );
  const faults = faultList(
    words,
    arm.faults.filter((fault) => !isShared(fault, scale)),
    scale.endMs,
  );
  const arrivesLater = drawn.some(({ jobs }) => jobs.some(({ states }) => (states.times[0] ?? 0) > 0));
  const unborn = arrivesLater && element('li', {}, element('i', { 'data-mark': 'unborn' }), words.unborn);
  const body = div(
    'body',
    faults,
    clients,
    falsely,
    shown < arm.jobCount && element('small', {}, filled(words.sample, { all: arm.jobCount })),
    element('ul', { class: 'counts' }, unborn, counts),
    div('gauges', gauges),
    unluckiest,
  );
  const root: HTMLElement = div('arm', div('heading', element('h4', {}, arm.label), over), body);
  const parts = [faults, ...clients, ...counts, ...gauges];
  return {
    root,
    show(time, holdMs) {
      root.classList.toggle('unfinished', time < arm.endMs);
      for (const part of parts) part.show(time, holdMs);
    },
  };
}

/** How the jobs of one class have ended so far. */
function classHeading(words: Words, { label, counts }: ReplayedClass): Part {
  const ends = ENDS.filter((mark) => mark === 'completed' || peakOf(counts[mark]) > 0).map((mark) =>
    count(words[mark], mark, counts[mark]),
  );
  return {
    root: div('class', element('h5', {}, label), element('ul', { class: 'counts' }, ends)),
    show(time, holdMs) {
      for (const end of ends) end.show(time, holdMs);
    },
  };
}

/** One stop for the Tab key, however many clients there are. */
function clientGrid(
  words: Words,
  arm: string,
  { jobs, label }: ReplayedClass,
  size: string,
  onChoose: OnChoose,
): Part {
  const marks = jobs.map(({ id }, index) => {
    const title = filled(words.client, { job: id });
    const mark = element('button', { type: 'button', title, 'data-job': id, tabindex: index === 0 ? 0 : -1 });
    mark.addEventListener('click', () => onChoose(id, label, mark));
    return mark;
  });
  const about = {
    class: `clients ${size}`,
    role: 'toolbar',
    'aria-label': filled(words.clients, { arm: label ? `${arm} (${label})` : arm }),
  };
  const root = element('div', about, marks);
  root.addEventListener('focusin', ({ target }) => {
    for (const mark of marks) mark.tabIndex = mark === target ? 0 : -1;
  });
  root.addEventListener('keydown', (event) => {
    const here = marks.indexOf(event.target as HTMLButtonElement);
    const row = marks.filter(({ offsetTop }) => offsetTop === marks[0]?.offsetTop).length;
    const right = document.dir === 'rtl' ? -1 : 1;
    const steps = {
      ArrowRight: right,
      ArrowLeft: -right,
      ArrowDown: row,
      ArrowUp: -row,
      Home: -here,
      End: marks.length - 1 - here,
    };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined) return;
    event.preventDefault();
    marks[here + step]?.focus();
  });
  return {
    root,
    show(time, holdMs) {
      for (const [index, { states, refusals }] of jobs.entries()) {
        const state = STATES[stepAt(states, time)] as string;
        const refusedAt = refusals[countUpTo(refusals, time) - 1] ?? Number.NEGATIVE_INFINITY;
        const isBetweenAttempts = state === 'sleeping' || state === 'waiting' || state === 'sending';
        const shown = isBetweenAttempts && time - refusedAt < holdMs ? 'refused' : state;
        const mark = marks[index] as HTMLElement;
        if (mark.dataset.mark !== shown) mark.dataset.mark = shown;
      }
    },
  };
}

/** The counts are also the key to the marks. */
function count(label: string, mark: string, steps: Steps): Part {
  const value = element('b');
  return {
    root: element('li', {}, element('i', { 'data-mark': mark }), element('span', {}, label), value),
    show: (time) => setText(value, formatNumber(stepAt(steps, time))),
  };
}

function gauge(label: (Node | string)[], steps: Steps, most: number, slots?: number): Part {
  const [level, value] = [element('i'), element('b', { dir: 'ltr' })];
  const parts = slots && slots <= MOST_SLOTS_APART ? slots : 1;
  return {
    root: gaugeRow(label, element('div', { class: 'bar', style: `--parts:${parts}` }, level), value),
    show(time) {
      const now = stepAt(steps, time);
      level.style.scale = `${now / most} 1`;
      setText(value, formatNumber(now) + (slots ? ` / ${formatNumber(slots)}` : ''));
    },
  };
}

/** The herd's waves, uncovered as the clock passes them. */
function requests(words: Words, arm: ReplayedArm, { endMs, fullestBin }: Scale): Part {
  const outline = requestsByBin(arm, endMs).flatMap((sent, bin) => {
    // A lone request must still show beside a wave of a hundred.
    const top = sent === 0 ? 100 : 94 - (94 * sent) / fullestBin;
    return [bin, bin + 1].map((edge) => `${(100 * edge) / BINS}% ${top}%`);
  });
  const [cover, value] = [element('i', { class: 'cover' }), element('b')];
  const waves = element('i', { style: `clip-path:polygon(0 100%,${outline.join()},100% 100%)` });
  return {
    root: gaugeRow(words.requests, div('waves', waves, cover, faultBands(arm.faults, endMs)), value),
    show(time) {
      cover.style.translate = `${(100 * time) / endMs}%`;
      setText(value, formatNumber(countUpTo(arm.sent, time)));
    },
  };
}

function gaugeRow(label: DomChild, drawing: HTMLElement, value: HTMLElement): HTMLElement {
  return element('div', {}, element('span', {}, label), drawing, value);
}
