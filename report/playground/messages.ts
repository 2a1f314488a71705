// What passes between the three parts of the playground: the page, and the workers that simulate and draw.

import type { FigureSpec } from '../figures/figures.ts';
import type { Language } from '../wording/wording.ts';
import type { Replay } from './replay.ts';

/** An experiment that the file offers. */
export interface Offer {
  name: string;
  isBuiltIn: boolean;
  question: Record<Language, string>;
  /** What the editor starts with. */
  yaml: string;
}

/** Font files in base64, by weight. */
export type Fonts = Record<string, string>;

/** All that the file holds beside the page's own script. */
export interface Contents {
  language: Language;
  offers: Offer[];
  /** The name of the one that the page opens with. */
  first: string;
  fonts: Fonts;
  workers: { simulation: string; drawing: string };
}

/** The run that is animated. */
export interface Watched {
  /** Default: 1. */
  run?: number;
  /** The `PATH=VALUE` of each swept key. What the sweep does not have is passed over. */
  at?: string[];
}

/** What the user has chosen, which is also what a link holds. */
export interface PageState extends Watched {
  name: string;
  /** Takes the place of the experiment's own scenario. */
  yaml?: string;
  /** Each is the `PATH=VALUE` of a `--set`. */
  settings: string[];
}

export interface ShownControl {
  label: string;
  kind: 'slider' | 'switch';
  paths: string[];
  /** `value` is spelled as in a `--set`. The scenario itself states one option, or several if it sweeps them. */
  options: { value: string; label: string; isStated: boolean }[];
  /** The option at which it stands until it is moved. */
  rest: number;
}

export interface ShownPoint {
  name: string;
  at: string[];
}

/** Markup from the report's code, in which every name is escaped. */
export interface Results {
  runsDone: number;
  runs: number;
  answer: string;
  tables: string;
  claims: string;
  figures: FigureSpec[];
}

interface Opening {
  offer: Offer;
  choice: PageState;
  /** Settings for which the controls must have a stop. */
  stops: string[];
}

export type Question =
  | ({ kind: 'choose' } & Opening)
  /** Asks for the controls alone, and runs nothing. */
  | ({ kind: 'controls' } & Opening)
  | { kind: 'watch'; watched: Watched }
  | { kind: 'story'; arm: string; job: number }
  | { kind: 'csv' };

export type SimulationMessage =
  | { kind: 'controls'; controls: ShownControl[]; question?: string }
  | { kind: 'planned'; command: string }
  /** With an `obstacle`, the scenario is sound but not for a page. */
  | { kind: 'problem'; message: string; obstacle?: { kind: 'too-large' | 'needs-node'; command: string } }
  | { kind: 'replay'; replay: Replay; run: number; runs: number; point: number; points: ShownPoint[] }
  | { kind: 'results'; results: Results }
  | { kind: 'story'; rows: string[][] }
  | { kind: 'csv'; text: string };

/** A worker's first message. */
export interface WorkerSetup {
  fonts: Fonts;
  language: Language;
}

/** `turn` counts the choices, so that a late answer to an earlier one can be told and dropped. */
export type Numbered<Message> = Message & { turn: number };

export type DrawOrder = Numbered<{ figures: FigureSpec[] }>;
export type DrawingMessage = Numbered<{ index: number; svg: string } | { error: string }>;
