/**
 * Puts a line in the order in which it is seen, as a browser would: fontkit shapes only one direction
 * at a time. This is the Unicode bidirectional algorithm (UAX #9, whose rule names are cited) for one
 * left-to-right line in which the only controls are the isolates of `direction.ts`.
 */
import { CLOSE, OPEN_LTR, OPEN_RTL } from './direction.ts';

/** Text of one direction, in the order in which it is read. */
export interface Run {
  text: string;
  rtl: boolean;
}

/** A character with its accents, or a finished isolate, which its neighbours see as one neutral. */
type Unit = string | Run[];
type Direction = 'L' | 'R';

/** One letter for each bidirectional class, so that the rules can be regular expressions. */
const CLASSES: [string, RegExp][] = [
  ['E', /^[0-9۰-۹²³¹]/], // European digit
  ['N', /^[٠-٩٫٬]/], // Arabic digit
  ['+', /^[-+−]/],
  ['%', /^[%٪‰°#±\p{Sc}]/u],
  [',', /^[,.:/،\u00a0]/],
  ['(', /^[([{]/],
  [')', /^[)\]}]/],
  ['A', /^[\p{Script=Arabic}ـ؛؟]/u],
  ['R', /^[\p{Script=Hebrew}\u200f]/u],
  ['L', /^[\p{L}\u200e]/u],
];
const MIRROR_PAIRS = '()[]{}<>«»‹›≤≥';

/** The line's runs from left to right. */
export function visualOrder(line: string): Run[] {
  const characters = line.match(/[\u2066-\u2069]|.[\p{M}\p{Join_Control}]*/gsu) ?? [];
  return readIsolate(characters.values(), 'L', false);
}

function readIsolate(characters: IterableIterator<string>, base: Direction, nested: boolean): Run[] {
  const units: Unit[] = [];
  for (const character of characters) {
    if (character === OPEN_LTR) units.push(readIsolate(characters, 'L', true));
    else if (character === OPEN_RTL) units.push(readIsolate(characters, 'R', true));
    else if (character !== CLOSE) units.push(character);
    else if (nested) break;
  }
  const classes = resolveNumbers(base + units.map(classOf).join(''));
  return reorder(units, resolveNeutrals(resolveBrackets(classes, base), base).slice(1), base);
}

function classOf(unit: Unit): string {
  return (typeof unit === 'string' && CLASSES.find(([, pattern]) => pattern.test(unit))?.[0]) || ' ';
}

/** W2–W7. Afterwards `N` is a number in right-to-left text; the others have become `L`. */
function resolveNumbers(classes: string): string {
  return classes
    .replace(/A[^LR]*/g, (arabic) => arabic.replaceAll('E', 'N').replaceAll('A', 'R'))
    .replace(/(?<=E)[+,](?=E)/g, 'E')
    .replace(/(?<=N),(?=N)/g, 'N')
    .replace(/%*E[%E]*/g, (number) => 'E'.repeat(number.length))
    .replace(/L[^R]*/g, (latin) => latin.replaceAll('E', 'L'))
    .replaceAll('E', 'N');
}

/** N0: both brackets of a pair face the same way. */
function resolveBrackets(classes: string, base: Direction): string {
  const resolved = [...classes];
  const strongIn = (from: number, to: number): string =>
    resolved.slice(from, to).join('').replaceAll('N', 'R').replace(/[^LR]/g, '');
  for (const [open, close] of bracketPairs(classes)) {
    const inside = strongIn(open, close);
    if (inside === '') continue;
    resolved[open] = resolved[close] = inside.includes(base) ? base : strongIn(0, open).slice(-1);
  }
  return resolved.join('');
}

function bracketPairs(classes: string): [number, number][] {
  const unclosed: number[] = [];
  const pairs: [number, number][] = [];
  for (const { 0: bracket, index } of classes.matchAll(/[()]/g)) {
    if (bracket === '(') unclosed.push(index);
    const open = bracket === ')' ? unclosed.pop() : undefined;
    if (open !== undefined) pairs.push([open, index]);
  }
  return pairs.sort(([a], [b]) => a - b);
}

/** N1 and N2: neutrals follow their neighbours when those agree, and the base direction otherwise. */
function resolveNeutrals(classes: string, base: Direction): string {
  const sideAt = (index: number): Direction => ((classes[index] ?? base) === 'L' ? 'L' : 'R');
  return classes.replace(/[^LRN]+/g, (neutrals, start: number) => {
    const before = sideAt(start - 1);
    return (before === sideAt(start + neutrals.length) ? before : base).repeat(neutrals.length);
  });
}

/** L2: within each right-to-left stretch, the runs swap places. */
function reorder(units: Unit[], classes: string, base: Direction): Run[] {
  const stretches = [...classes.matchAll(base === 'R' ? /.+/g : /L+|[RN]+/g)];
  return stretches.flatMap(({ 0: stretch, index: start }) =>
    [...stretch.matchAll(/R+|[LN]+/g)].reverse().flatMap(({ 0: run, index }) => {
      const from = start + index;
      return joinUnits(units.slice(from, from + run.length), run.startsWith('R'));
    }),
  );
}

function joinUnits(units: Unit[], rtl: boolean): Run[] {
  const joined: Unit[] = [];
  for (const unit of units) {
    const extendsText = typeof unit === 'string' && typeof joined.at(-1) === 'string';
    const seen = rtl && typeof unit === 'string' ? mirrored(unit) : unit;
    joined.push(extendsText ? `${joined.pop()}${seen}` : seen);
  }
  if (rtl) joined.reverse();
  return joined.flatMap((unit) => (typeof unit === 'string' ? { text: unit, rtl } : unit));
}

/** L4, which fontkit leaves to its caller. */
function mirrored(character: string): string {
  const index = MIRROR_PAIRS.indexOf(character);
  return index < 0 ? character : MIRROR_PAIRS.charAt(index ^ 1);
}
