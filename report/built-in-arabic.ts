import type { LocalText } from '../engine/results/local-text.ts';
import type { ExperimentRecord } from '../engine/results/manifest.ts';
import { BUILT_INS } from '../experiments/index.ts';

/**
 * Folders of formats 1 and 2 keep a built-in experiment's question, claims and caveats in English alone.
 * Each takes its Arabic from today's experiment of that name, unless its English has changed since.
 */
export function withBuiltInArabic(record: ExperimentRecord): ExperimentRecord {
  const today = BUILT_INS.find(({ name }) => name === record.name);
  if (!today) return record;
  const { question, caveat, virtualOnly, claims } = record.scenario;
  const scenario = {
    ...record.scenario,
    question: question && restored(question, today.question),
    caveat: caveat && restored(caveat, today.caveat),
    virtualOnly: virtualOnly && restored(virtualOnly, today.virtualOnly),
    claims: claims.map(({ text, assumes, ...claim }) => {
      const same = today.claims?.find(({ id }) => id === claim.id);
      return {
        ...claim,
        text: restored(text, same?.text),
        assumes: assumes && restored(assumes, same?.assumes),
      };
    }),
  };
  return { ...record, scenario };
}

function restored(stored: LocalText, today: LocalText | undefined): LocalText {
  return typeof today === 'object' && today.en === stored ? today : stored;
}
