import { isMeasured, type LoggedRequest } from '../../runner/logs/log.ts';
import { fitLimits } from './limits/stage.ts';
import { fitLoad, scaleStep } from './load/stage.ts';
import type { FitStage, Given, Model } from './model.ts';
import { type FittedFault, type FittedProvider, fitProvider } from './provider.ts';
import { recurringFault, sortOut, timedFault } from './spells/spell.ts';
import { fitSpells } from './spells/stage.ts';

const fitSteady: FitStage = (model) => ({
  ...model,
  settings: { ...fitProvider(model.left), ...model.settings },
});

/** In the order that `model.ts` explains. */
const STAGES: FitStage[] = [fitLimits, fitLoad, fitSpells, scaleStep, fitSteady];
/** A provider takes 100 rules, and the steady failures need some of them. */
const MAX_TIMED_RULES = 70;

export function fitModel(requests: LoggedRequest[], stampMs = 0, given: Given = {}): Model {
  return STAGES.reduce((model, stage) => stage(model), blankModel(requests, stampMs, given));
}

/** Fits the load and the steady times again, on part of the log. Gives nothing if that part has no times. */
export function fitOnKnown(
  requests: LoggedRequest[],
  { stampMs, given }: Model,
  isKnown: (request: LoggedRequest) => boolean,
): Model | undefined {
  const model = fitLoad(fitLimits(blankModel(requests, stampMs, given)), isKnown);
  return model.left.some(isMeasured) ? fitSteady(scaleStep(model)) : undefined;
}

function blankModel(requests: LoggedRequest[], stampMs: number, given: Given): Model {
  return {
    given,
    left: requests,
    stampMs,
    settings: given.like ? { like: given.like } : {},
    limits: [],
    spells: [],
    startMs: 0,
    findings: [],
  };
}

/** For the scenario, in which spells that recur are drawn afresh for each run. */
export function scenarioProvider(model: Model): FittedProvider {
  const { once, recurring } = sortOut(model.spells);
  return withFaults(model, [
    ...once.slice(0, MAX_TIMED_RULES).map((spell) => timedFault(spell, model.startMs)),
    ...recurring.map(recurringFault),
  ]);
}

/** For a replay of the log between two times, in which each spell keeps its place if there are not too many. */
export function replayProvider(model: Model, fromMs: number, untilMs: number): FittedProvider {
  const spells = model.spells.filter((spell) => spell.untilMs > fromMs && spell.fromMs <= untilMs);
  if (spells.length > MAX_TIMED_RULES) return scenarioProvider(model);
  return withFaults(
    model,
    spells.map((spell) => timedFault(spell, model.startMs)),
  );
}

function withFaults({ settings }: Model, ofSpells: FittedFault[]): FittedProvider {
  const { faults: steady = [], ...rest } = settings as FittedProvider;
  const faults = [...ofSpells, ...steady];
  return { ...rest, ...(faults.length > 0 && { faults }) };
}
