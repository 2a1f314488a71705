export type { Language } from '../specs/wording/wording.ts';
