import * as z from 'zod';
import { name } from '../names.ts';
import { defer, deferOptions } from './defer.ts';
import type { Disposition, LaneControls } from './disposition.ts';
import { queue, queueOptions } from './queue.ts';
import { retry, retryOptions } from './retry.ts';

const holding = [retryOptions, queueOptions, deferOptions] as const;

const degradeOptions = z.strictObject({
  kind: z.literal('degrade'),
  tag: name.describe('Marks a result that lacks an optional step'),
  otherwise: z
    .discriminatedUnion('kind', holding)
    .optional()
    .describe('For a refused step that is not optional; default: the item fails visibly'),
});

export const dispositionOptions = z.discriminatedUnion('kind', [...holding, degradeOptions]);

export function dispositionFor(
  options: z.output<typeof dispositionOptions>,
  lane: LaneControls,
): Disposition {
  if (options.kind === 'retry') return retry(options, lane);
  if (options.kind === 'queue') return queue(options, lane);
  if (options.kind === 'defer') return defer(options, lane);
  const otherwise: Disposition = options.otherwise
    ? dispositionFor(options.otherwise, lane)
    : {
        hold: (entry) => lane.end(entry, { state: 'failed', reason: 'a required step was refused' }),
        recover: lane.run,
      };
  return { ...otherwise, skip: (step) => (step.optional ? options.tag : undefined) };
}
