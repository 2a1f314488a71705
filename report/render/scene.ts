/** Lays a specification out with Vega, using the font's true widths. */

import type { View } from 'vega';
import type { TopLevelSpec } from 'vega-lite';
import { THEME } from '../figures/chart/theme.ts';
import { textWidth } from './typeset.ts';
import { measureWith, runView } from './view.ts';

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

measureWith(textWidth);

/** The specification's own `config` overrides the theme. */
export async function layOut(spec: TopLevelSpec): Promise<{ view: View; root: SceneMark }> {
  const view = await runView(spec, THEME);
  return { view, root: (view.scenegraph() as unknown as { root: SceneMark }).root };
}

/** Visits everything that is drawn, but not the groups that hold it. */
export function forEachItem(mark: SceneMark, visit: (item: SceneItem) => void): void {
  for (const item of mark.items) {
    if (mark.marktype !== 'group') visit(item);
    else for (const child of item.items ?? []) forEachItem(child, visit);
  }
}
