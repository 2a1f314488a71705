import * as z from 'zod';
import { positiveDuration } from '../lib/time/duration.ts';

const UNIT_BYTES: Record<string, number> = { '': 1, k: 2 ** 10, m: 2 ** 20 };
const SIZE = /^ *(\d{1,9}(?:\.\d{1,9})?) ?(?:([kKmM])i?)?[bB] *$/;
const NOT_A_SIZE = 'must be a size with a unit, such as 512B or 16KB';

const size = z.codec(z.string(NOT_A_SIZE).regex(SIZE, NOT_A_SIZE), z.number(), {
  decode(text) {
    const [, amount, unit = ''] = SIZE.exec(text) ?? [];
    return Math.round(Number(amount) * (UNIT_BYTES[unit.toLowerCase()] as number));
  },
  encode: (bytes) => (bytes % 1024 === 0 ? `${bytes / 1024}KB` : `${bytes}B`),
});

export const gatewaySettings = z.strictObject({
  timeout: positiveDuration.optional().describe('Answers 504 once the provider has been silent this long'),
  buffer: size.optional().describe('Holds a stream back until this much has gathered'),
});
