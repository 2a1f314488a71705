// A scenario's providers: the keys that they have in common, and each one's own.

import * as z from 'zod';
import { wireShape } from '../../lib/client/fetch-transport.ts';
import { check, type Locate } from '../../lib/input/check.ts';
import { type ProviderSettings, providerSettings } from '../../mock-provider/settings.ts';
import { LIMITS } from './limits.ts';
import { label } from './names.ts';
import { merged, valueAt } from './paths.ts';

const dialect = wireShape.dialect
  .unwrap()
  .optional()
  .describe("What the built-in client speaks to it; default: the arm's");

/** Keys of a provider. They are checked once merged with the common ones, which defaults must not override. */
export const providerOverrides = z.record(z.string(), z.unknown());

export const providers = z
  .record(label, z.looseObject({ dialect }))
  .refine((each) => Object.keys(each).length > 0, 'needs at least one provider')
  .refine(
    (each) => Object.keys(each).length <= LIMITS.providers,
    `takes at most ${LIMITS.providers} providers`,
  )
  .describe(
    'Several providers by name, each with any keys of `provider`, which holds what they have in common',
  );

/** The one provider of a scenario without `providers` has no name. */
export interface NamedProvider {
  name: string;
  settings: ProviderSettings;
  dialect: z.output<typeof dialect>;
}

const written = z.object({ provider: providerOverrides.default({}), providers: providers.optional() });

type WrittenKeys = z.output<typeof providerOverrides>;

/** Merges the keys that all providers have in common, one provider's own, and an arm's overrides. */
export function keysInForce(common: WrittenKeys, own: WrittenKeys, ofArm: WrittenKeys): WrittenKeys {
  const keys = merged(merged(common, own), ofArm) as WrittenKeys;
  const faults = ofArm.faults ?? common.faults;
  // An outage of all is not lost by giving one provider faults of its own.
  return Array.isArray(faults) && Array.isArray(own.faults)
    ? { ...keys, faults: faults.concat(own.faults) }
    : keys;
}

/** Of a scenario as it was written, with the overrides of one of its arms. */
export function providersOf(raw: Record<string, unknown>, locate: Locate, armName?: string): NamedProvider[] {
  const { provider: common, providers: named = { '': {} } } = check(written, raw, locate);
  const ofArm = (armName && Object(raw.arms)[armName].provider) || {};
  return Object.entries(named).map(([name, { dialect, ...own }]) => {
    const commonFaults = ofArm.faults ?? common.faults;
    const joinsFaults = Array.isArray(commonFaults) && Array.isArray(own.faults);
    const blame: Locate = (path) => {
      const [key, index, ...rest] = path;
      if (joinsFaults && key === 'faults' && Number(index) >= commonFaults.length)
        return locate(['providers', name, key, Number(index) - commonFaults.length, ...rest]);
      const has = (block: unknown): boolean => valueAt(block, path.join('.')) !== undefined;
      if (armName && (has(ofArm) || !name)) return locate(['arms', armName, 'provider', ...path]);
      return locate(
        name && (has(own) || !has(common)) ? ['providers', name, ...path] : ['provider', ...path],
      );
    };
    return { name, dialect, settings: check(providerSettings, keysInForce(common, own, ofArm), blame) };
  });
}
