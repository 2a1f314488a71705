/**
 * Series `i` takes entry `i` of each list. The colours stay apart under red–green colour blindness and
 * the first four also in lightness; past those, grey print relies on the shapes and dashes.
 */
export const SERIES_COLOURS = [
  '#0b56b0',
  '#dd7209',
  '#4f1530',
  '#12836f',
  '#5599dd',
  '#aa3311',
  '#664477',
  '#339955',
  '#441166',
  '#3399aa',
  '#660000',
  '#3388ff',
];

export const SERIES_SHAPES = [
  'circle',
  'square',
  'triangle-up',
  'diamond',
  'cross',
  'triangle-down',
  'M-1,-.6L-.6,-1L0,-.4L.6,-1L1,-.6L.4,0L1,.6L.6,1L0,.4L-.6,1L-1,.6L-.4,0Z', // saltire
  'M0,-1.3L.32,-.44L1.24,-.4L.52,.17L.76,1.05L0,.55L-.76,1.05L-.52,.17L-1.24,-.4L-.32,-.44Z', // star
  'triangle-right',
  'M-.9,-1L.9,-1L.15,0L.9,1L-.9,1L-.15,0Z', // hourglass
  'triangle-left',
  'M-1.2,-.4L1.2,-.4L1.2,.4L-1.2,.4Z', // bar
];

export const SERIES_DASHES = [
  [1, 0],
  [8, 4],
  [2, 3],
  [9, 3, 2, 3],
  [16, 4],
  [4, 4],
  [9, 3, 2, 3, 2, 3],
  [2, 7],
  [14, 3, 5, 3],
  [7, 9],
  [2, 2, 2, 8],
  [6, 2, 6, 8],
];
