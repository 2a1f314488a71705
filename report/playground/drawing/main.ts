// The worker that lays figures out. Vega cannot be interrupted, so it gets a thread that no run waits for.

import { messageOf } from '../../../lib/input/errors.ts';
import type { FigureSpec } from '../../figures/figures.ts';
import { tidy } from '../../render/tidy.ts';
import { measureWith, runView } from '../../render/view.ts';
import { textMeasurer } from '../fonts.ts';
import type { DrawingMessage, DrawOrder, WorkerSetup } from '../messages.ts';

let ready: Promise<void>;
let latest: DrawOrder | undefined;

async function draw({ name, spec }: FigureSpec): Promise<string> {
  const view = await runView(spec);
  const markup = await view.toSVG();
  view.finalize();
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
