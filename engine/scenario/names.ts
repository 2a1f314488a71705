import * as z from 'zod';

/** Of an arm or a class. Their order matters, and JavaScript moves keys that are whole numbers to the front. */
export const label = z
  .string()
  .max(100, { abort: true })
  .regex(/^\P{Cc}*[^\s\p{Cc}]\P{Cc}*$/u, 'must be a name on one line')
  .refine(
    (name) => !/^\d+$/.test(name),
    'a name cannot be digits alone: put a word before them, as in gate-3',
  );
