// The stacked bands of the `backlog` form, and the colour of each state of a job.

import type { Wording } from '../../wording/wording.ts';
import type { ChartAxis } from '../chart/axis.ts';
import { type KeyEntry, SHAPES } from '../chart/key.ts';
import { widthOf } from '../chart/labels.ts';
import { type Datum, hoverColumns, type Layer, tooltip } from '../chart/panel.ts';
import { INK, TEXT_STYLES } from '../chart/theme.ts';

/** From the bottom up. Neighbours differ in lightness, and the worse an end, the darker it is. */
export const STATE_COLOURS = {
  completed: '#bfe2cb',
  degraded: '#3f9670',
  running: '#dbe8f8',
  inbox: '#c9b896',
  retrying: '#f2b134',
  queued: '#2a5fa8',
  deferred: '#a888d4',
  unseen: '#6e7681',
  pending: '#b9bfc8',
  failed: '#a4161f',
  false_completions: '#e58a8f',
  lost: '#1b1f24',
};
type State = keyof typeof STATE_COLOURS;
export const STATES = Object.keys(STATE_COLOURS) as State[];
const DARK: State[] = ['degraded', 'queued', 'unseen', 'failed', 'lost'];
const LABEL_HEIGHT = 15;

export type Census = { time: number; counts: Partial<Record<string, number>> };

export function inkOn(state: State): string {
  return DARK.includes(state) ? 'white' : INK;
}

export function stateEntry(words: Wording, state: State): KeyEntry {
  return { label: words.say(`state.${state}`), shape: SHAPES.bar, colour: STATE_COLOURS[state] };
}

export function sum(counts: Census['counts'], states: State[]): number {
  return states.reduce((total, state) => total + (counts[state] ?? 0), 0);
}

/** The last census holds to the axis's end, so that arms that finish early can be compared with the rest. */
export function bands(
  words: Wording,
  censuses: Census[],
  states: State[],
  across: ChartAxis,
  up: ChartAxis,
): Layer[] {
  const { end } = across;
  const changes = censuses.filter(
    ({ counts }, index) => JSON.stringify(counts) !== JSON.stringify(censuses[index - 1]?.counts),
  );
  const held = [...changes, { time: end, counts: changes.at(-1)?.counts ?? {} }];
  // Each band is drawn from zero and covered by those below it, which leaves no seams.
  const areas = states.flatMap((state, index): Layer[] => {
    if (!changes.some(({ counts }) => counts[state])) return [];
    const tops = held.map(({ time, counts }) => ({ x: time, y: sum(counts, states.slice(0, index + 1)) }));
    const corners = tops.filter(({ x, y }, at) => x === end || y !== tops[at - 1]?.y);
    return [
      { mark: { type: 'area', interpolate: 'step-after', color: STATE_COLOURS[state] }, data: corners },
    ];
  });
  const tips = changes.map(({ time, counts }, index) => ({
    x: time,
    x2: held[index + 1]?.time,
    tooltip: tooltip(
      words.time(time),
      ...states.flatMap((state) => (counts[state] ? words.labelled(`state.${state}`, counts[state]) : [])),
    ),
  }));
  const names = states.flatMap(
    (_, index) => bandLabel(words, held, states.slice(0, index + 1), across, up) ?? [],
  );
  return [
    ...areas.reverse(),
    { mark: { type: 'text', ...TEXT_STYLES.caption }, data: names },
    hoverColumns(tips),
  ];
}

/** Names the topmost of `stack` inside its band, where it has the most room, for readers without colour. */
function bandLabel(
  words: Wording,
  censuses: Census[],
  stack: State[],
  across: ChartAxis,
  up: ChartAxis,
): Datum | undefined {
  const state = stack.at(-1) as State;
  const [text = ''] = words.lines(words.say(`state.${state}`), across.length, TEXT_STYLES.caption);
  const half = ((widthOf(words, [text], TEXT_STYLES.caption) / 2 + 4) * across.end) / across.length;
  let best: { x: number; floor: number; ceiling: number } | undefined;
  for (let x = half; x <= across.end - half; x += across.end / 60) {
    const under = censuses.filter(
      ({ time }, at) => time < x + half && (censuses[at + 1]?.time ?? time) > x - half,
    );
    const floor = Math.max(...under.map(({ counts }) => sum(counts, stack.slice(0, -1))));
    const ceiling = Math.min(...under.map(({ counts }) => sum(counts, stack)));
    if (under.length > 0 && (!best || ceiling - floor >= best.ceiling - best.floor))
      best = { x, floor, ceiling };
  }
  if (!best || up.at(best.ceiling) - up.at(best.floor) < LABEL_HEIGHT) return undefined;
  return { x: best.x, y: (best.floor + best.ceiling) / 2, text, color: inkOn(state) };
}
