/** Lays a specification out with Vega, using the font's true widths. */
import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { THEME } from '../figures/chart/theme.ts';
import { nearestWeight } from './fonts.ts';
import { textWidth } from './typeset.ts';

/** The part of Vega's scenegraph that we touch; its own typings leave most of this out. */
export interface SceneItem {
  items?: SceneMark[];
  datum?: { isMedian?: boolean };
  tooltip?: unknown;
  description?: string;
  ariaRoleDescription?: string;
  opacity?: number;
  fill?: unknown;
  fillOpacity?: number;
  stroke?: unknown;
  strokeOpacity?: number;
  fontSize?: number;
  fontWeight?: string | number;
}

export interface SceneMark {
  marktype: string;
  items: SceneItem[];
}

const VEGA_DEFAULT_FONT_SIZE = 11;

// Without a canvas, Vega guesses 0.8 em for every character.
const { textMetrics } = vega as unknown as {
  textMetrics: { width: (item: SceneItem, text: unknown) => number };
};
textMetrics.width = ({ fontSize = VEGA_DEFAULT_FONT_SIZE, fontWeight }, text) =>
  textWidth(String(text ?? '').trim(), { fontSize, fontWeight: nearestWeight(fontWeight) });

/** The specification's own `config` overrides the theme. */
export async function layOut(spec: TopLevelSpec): Promise<{ view: vega.View; root: SceneMark }> {
  const view = new vega.View(vega.parse(compile(spec, { config: THEME }).spec), { renderer: 'none' });
  // Vega would only log a failure, and hand back half a figure.
  const failures: unknown[] = [];
  Object.assign(view, { error: (failure: unknown) => failures.push(failure) });
  await view.runAsync();
  if (failures.length > 0) throw failures[0];
  return { view, root: (view.scenegraph() as unknown as { root: SceneMark }).root };
}

/** Visits everything that is drawn, but not the groups that hold it. */
export function forEachItem(mark: SceneMark, visit: (item: SceneItem) => void): void {
  for (const item of mark.items) {
    if (mark.marktype !== 'group') visit(item);
    else for (const child of item.items ?? []) forEachItem(child, visit);
  }
}
