import type { Options } from 'cli-progress';

/** It shows on a terminal only. */
export const BAR_STYLE: Options = {
  format: '  {bar} {value}/{total} runs',
  barCompleteChar: '█',
  barIncompleteChar: '░',
  clearOnComplete: true,
  linewrap: true,
  gracefulExit: false,
};
