import * as z from 'zod';
import { localText } from '../results/local-text.ts';
import { sweptValue } from '../results/point.ts';

const path = z.string().min(1);

/** A slider or a switch in the playground. Each position is a `--set`, so it changes nothing in a run. */
const control = z
  .strictObject({
    label: localText.describe('What it changes, in plain words'),
    set: z
      .union([path, z.array(path).min(1).max(100)])
      .describe('A dotted path, or several that move together'),
    values: z
      .array(sweptValue)
      .min(2)
      .max(100)
      .describe('Numbers or durations make a slider, others a switch'),
    names: z.array(localText).optional().describe("A switch's word for each value"),
    labels: z
      .record(z.string(), localText)
      .optional()
      .describe(
        'What arms or classes are called once it has moved, with {PATH} for a value. Those not listed keep their label',
      ),
    question: localText.optional().describe('The heading once it has moved, with {PATH} for a value'),
  })
  .refine(({ values, names }) => !names || names.length === values.length, 'needs one name for each value');
export type Control = z.output<typeof control>;

export const controls = z
  .array(control)
  .max(12)
  .optional()
  .describe("The playground's sliders and switches; default: the keys that are swept or vary between arms");
