import { setImmediate } from 'node:timers/promises';
import type { TopLevelSpec } from 'vega-lite';
import { escapeXml, printable } from '../text/markup.ts';
import { outlineText } from './outline.ts';
import { forEachItem, layOut, type SceneItem } from './scene.ts';
import { MEDIAN_ROLE, TOOLTIP_ROLE, tidy } from './tidy.ts';

export interface FigureLabel {
  /** Unique on the page. It starts every id inside the figure. */
  id: string;
  title: string;
  description: string;
}

export interface Drawing {
  /** A file that looks the same everywhere, with no font installed. */
  standalone: string;
  /** For a page that includes `fontFaceCss()`. A mark's tooltip is its `data-tip`, one field a line. Medians have `data-median`. */
  inline: string;
  width: number;
  height: number;
}

const NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"';

export async function drawSvg(spec: TopLevelSpec, { id, title, description }: FigureLabel): Promise<Drawing> {
  // Vega never yields to the event loop, so earlier figures' PNGs would pile up in memory unfinished.
  await setImmediate();
  const { view, root } = await layOut(spec);
  forEachItem(root, (item) => {
    exposeTooltip(item);
    moveOpacityToPaint(item);
  });
  const markup = await view.toSVG();
  view.finalize();

  const [, width, height] = markup.match(/viewBox="0 0 (\S+) (\S+)"/) ?? [];
  const body = tidy(markup.slice(markup.indexOf('>') + 1, -'</svg>'.length), `figure-${asId(id)}`);
  // A right-to-left page would otherwise swap the ends at which labels are anchored.
  const element = (content: string): string =>
    `<svg ${NAMESPACES} width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
    `role="img" direction="ltr"${content}</svg>`;
  const desc = `<desc>${escapeXml(description)}</desc>`;
  const withoutTooltips = body
    .replace(/(<\w+) data-tip="[^"]*"|(<text y="[^"]*") data-tip="[^"]*"/g, '$1$2')
    .replace(/(<\w+) data-median=""/g, '$1');
  return {
    standalone: element(`><title>${escapeXml(title)}</title>${desc}${outlineText(withoutTooltips)}`),
    // On a page, a <title> would pop up over the marks' own tooltips.
    inline: element(` aria-label="${escapeXml(title)}">${desc}${body}`),
    width: Number(width),
    height: Number(height),
  };
}

function asId(name: string): string {
  return name.replace(/[^a-z0-9-]/giu, (character) => `_${character.codePointAt(0)}_`);
}

/** Vega writes no tooltips into its markup, but it does write descriptions. */
function exposeTooltip(item: SceneItem): void {
  const { tooltip } = item;
  if (tooltip === undefined || tooltip === null || tooltip === '') return;
  item.ariaRoleDescription = item.datum?.isMedian ? MEDIAN_ROLE : TOOLTIP_ROLE;
  item.description =
    typeof tooltip === 'object'
      ? Object.entries(tooltip)
          .map(([field, value]) => printable(`${field}: ${value}`))
          .join('\n')
      : String(tooltip);
}

/** resvg gives each translucent element a layer, which is slow and can abort the process off the canvas. */
function moveOpacityToPaint(item: SceneItem): void {
  const { opacity = 1, fillOpacity = 1, strokeOpacity = 1 } = item;
  if (item.fill) item.fillOpacity = fillOpacity * opacity;
  if (item.stroke) item.strokeOpacity = strokeOpacity * opacity;
  item.opacity = undefined;
}
