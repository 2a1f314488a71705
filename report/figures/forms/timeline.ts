// Groups of labelled tracks along one job's time, for the forms that tell a job's history.

import type { Wording } from '../../wording/wording.ts';
import { type ChartAxis, gridless, pixels } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type ChartRowRequest, stackRows } from '../chart/labels.ts';
import { type Layer, panel } from '../chart/panel.ts';
import { plotWidth } from '../chart/size.ts';
import { PALE } from '../chart/theme.ts';
import { timeAxis } from './one-run.ts';

export interface Track extends Pick<Partial<ChartRowRequest>, 'height' | 'before'> {
  label: string;
  /** `y` is the track's middle. */
  draw(y: number, x: ChartAxis): Layer[];
}

export interface TrackGroup {
  heading?: string;
  /** The latest time that it draws. */
  end: number;
  tracks: Track[];
}

const TRACK_HEIGHT = 32;

export function timeline(words: Wording, groups: TrackGroup[]): Pick<Chart, 'gutter' | 'rows'> {
  const tracks = groups.flatMap(({ heading, tracks: own }) =>
    own.map((track, index) => ({ ...track, heading: index === 0 ? heading : undefined })),
  );
  const { chartRows, height, gutter, labels } = stackRows(words, tracks, (track) => ({
    height: TRACK_HEIGHT * words.frame.heightScale,
    ...track,
  }));
  const x = timeAxis(
    words,
    plotWidth(words.frame, gutter),
    groups.map(({ end }) => end),
    'job',
  );
  const guides: Layer = {
    mark: { type: 'rule', color: PALE, strokeWidth: 1.5 },
    data: chartRows.map(({ middle }) => ({ y: middle })),
  };
  const layers = [...labels, guides, ...chartRows.flatMap(({ item, middle }) => item.draw(middle, x))];
  return { gutter, rows: [panel(words, { x: gridless(x), y: pixels(height + 8, 'down'), layers })] };
}
