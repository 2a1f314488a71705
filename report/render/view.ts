// Vega as both the command and the playground use it. Nothing here needs Node.

import * as vega from 'vega';
import { type Config, compile, type TopLevelSpec } from 'vega-lite';
import { nearestWeight, type TextMeasurer } from '../text/font.ts';

const VEGA_DEFAULT_FONT_SIZE = 11;

/** Without a canvas, Vega guesses 0.8 em for every character. */
export function measureWith(measure: TextMeasurer): void {
  type Style = { fontSize?: number; fontWeight?: string | number };
  const { textMetrics } = vega as unknown as { textMetrics: { width(style: Style, text: unknown): number } };
  textMetrics.width = ({ fontSize = VEGA_DEFAULT_FONT_SIZE, fontWeight }, text) =>
    measure(String(text ?? '').trim(), { fontSize, fontWeight: nearestWeight(fontWeight) });
}

export async function runView(spec: TopLevelSpec, config?: Config): Promise<vega.View> {
  const view = new vega.View(vega.parse(compile(spec, { config }).spec), { renderer: 'none' });
  // Vega would only log a failure, and hand back half a figure.
  const failures: unknown[] = [];
  Object.assign(view, { error: (failure: unknown) => failures.push(failure) });
  await view.runAsync();
  if (failures.length > 0) throw failures[0];
  return view;
}
