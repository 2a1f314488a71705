// The worker that lays figures out. Vega cannot be interrupted, so it gets a thread that no run waits for.

import * as vega from 'vega';
import { compile } from 'vega-lite';
import { messageOf } from '../../../lib/input/errors.ts';
import type { FigureSpec } from '../../figures/figures.ts';
import { tidy } from '../../render/tidy.ts';
import { REGULAR, SEMIBOLD, type TextMeasurer } from '../../text/font.ts';
import { textMeasurer } from '../fonts.ts';
import type { DrawingMessage, DrawOrder, WorkerSetup } from '../messages.ts';

const VEGA_DEFAULT_FONT_SIZE = 11;

let ready: Promise<void>;
let latest: DrawOrder | undefined;

function measureWith(measure: TextMeasurer): void {
  type Style = { fontSize?: number; fontWeight?: string | number };
  const { textMetrics } = vega as unknown as { textMetrics: { width(style: Style, text: unknown): number } };
  textMetrics.width = ({ fontSize = VEGA_DEFAULT_FONT_SIZE, fontWeight }, text) =>
    measure(String(text ?? '').trim(), {
      fontSize,
      fontWeight: fontWeight === 'bold' || Number(fontWeight) > 500 ? SEMIBOLD : REGULAR,
    });
}

async function draw({ name, spec }: FigureSpec): Promise<string> {
  const view = new vega.View(vega.parse(compile(spec).spec), { renderer: 'none' });
  // Vega would only log a failure, and hand back half a figure.
  const failures: unknown[] = [];
  Object.assign(view, { error: (failure: unknown) => failures.push(failure) });
  const markup = await view.toSVG();
  view.finalize();
  if (failures.length > 0) throw failures[0];
  return tidy(markup, `figure-${name}`);
}

self.onmessage = async ({ data }: MessageEvent<WorkerSetup | DrawOrder>) => {
  if ('fonts' in data) {
    ready = textMeasurer(data.fonts).then(measureWith);
    return;
  }
  latest = data;
  const send = (drawn: DrawingMessage): void => postMessage(drawn);
  try {
    await ready;
    for (const [index, figure] of data.figures.entries()) {
      // Lets a later order in, which ends this one.
      await new Promise((resolve) => setTimeout(resolve));
      if (latest !== data) return;
      send({ turn: data.turn, index, svg: await draw(figure) });
    }
  } catch (error) {
    send({ turn: data.turn, error: messageOf(error) });
  }
};
