import { formatNumber } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { type Block, type CommandAnswer, styled, type Text } from '../../report/answer/answer.ts';
import { type CheckedFigure, nameFigure, spellFigure } from './figures.ts';
import type { Fit, ProviderFit } from './fit.ts';
import { about } from './parts.ts';

/** What a short answer shows even when it is on target. Every miss is shown too. */
const CHIEF = /^((jobs|requests)_failed|requests|refusals|latency_mean_ms|(first_text|latency)_p(50|95)_ms)$/;

export function fitAnswer(fit: Fit, { verbose = false } = {}): CommandAnswer {
  const { summary, findings, providers, metTarget, verdict, warnings, restsOn, scenario, plots } = fit;
  const isShown = ({ metric, verdict }: CheckedFigure): boolean =>
    verbose ||
    verdict === 'miss' ||
    (providers.length === 1 ? CHIEF.test(metric) : metric === 'latency_p95_ms');
  const pictures = plots.filter((name) => name.endsWith('.png'));
  const closing = [
    ...providers.flatMap(({ name, check }) =>
      check?.predicts && !verbose ? about(name, `The held-out rows predict ${check.predicts}.`) : [],
    ),
    styled(metTarget ? 'fine' : 'caution', `${verdict}.`),
    `Wrote ${[scenario, ...pictures].join(', ')}.`,
    `Next: tidegauge run ${scenario}`,
  ];
  const checks = verbose
    ? providers.flatMap(inFull)
    : [
        providers.map((each) => ({
          head: [each.name ?? '', 'log', 'mock', ''],
          rows: briefRows(each, isShown),
        })),
      ];
  return {
    blocks: [[summary, ...findings], ...checks, closing],
    // The rest of what the scenario rests on is this answer itself.
    restsOn: restsOn.filter(({ miss }) => miss).map(({ text }) => ({ text, miss: true })),
    warnings,
    fitsScreen: !verbose,
  };
}

function briefRows({ replay, check }: ProviderFit, isShown: (figure: CheckedFigure) => boolean): Text[][] {
  const rows = (figures: CheckedFigure[] = [], how: string): Text[][] =>
    figures
      .filter(isShown)
      .map((figure) => [
        `${how}: ${nameFigure(figure)}`,
        spellFigure(figure, figure.observed),
        spellFigure(figure, figure.simulated),
        verdictCell(figure),
      ]);
  return [
    ...rows(
      replay?.comparisons,
      replay?.isStretch ? 'worst stretch' : replay?.runs ? 'replayed' : 'in order',
    ),
    ...rows(check?.comparisons, 'held out'),
  ];
}

function inFull({ name, replay, check }: ProviderFit): Block[] {
  const table = (title: string, what: string, figures: CheckedFigure[]): Block => [
    { heading: [styled('strong', name ? `${name}, ${title.toLowerCase()}` : title), `: ${what}`] },
    { head: ['', 'log', 'mock', 'off by', ''], rows: figures.map(fullRow) },
  ];
  const blocks: Block[] = [];
  if (replay?.runs)
    blocks.push(
      table(
        replay.isStretch ? 'Worst stretch, replayed' : 'Replayed',
        `${counted(replay.jobs, 'job')}, in ${counted(replay.runs, 'run')}`,
        replay.comparisons,
      ),
    );
  else if (replay?.comparisons.length)
    blocks.push(table('In order', "the file's rows against chance", replay.comparisons));
  if (check) {
    const halves = `${counted(check.heldOut, 'request')} against a fit to ${formatNumber(check.fittedOn)} others${check.predicts ? ` (${check.predicts})` : ''}, with 95% intervals`;
    blocks.push(table('Held out', halves, check.comparisons));
  }
  return blocks;
}

function fullRow(figure: CheckedFigure): Text[] {
  const cell = (side: CheckedFigure['observed']): string =>
    typeof side === 'number'
      ? spellFigure(figure, side)
      : `${spellFigure(figure, side)} [${spellFigure(figure, side.low)}, ${spellFigure(figure, side.high)}]`;
  const error = 'error' in figure ? figure.error : undefined;
  const offBy = error === undefined ? '' : `${error < 0 ? '' : '+'}${(error * 100).toFixed(1)}%`;
  return [nameFigure(figure), cell(figure.observed), cell(figure.simulated), offBy, verdictCell(figure)];
}

function verdictCell({ verdict }: CheckedFigure): Text {
  return verdict === 'miss' ? styled('failing', 'MISS') : verdict;
}
