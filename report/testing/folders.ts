import { join } from 'node:path';
import { scratch, tidegauge } from '../../cli/testing/command.ts';
import { readManifest } from '../../runner/folder/manifest.ts';
import { compose } from '../chart/chart.ts';
import { readExperiments } from '../folder/experiment.ts';
import { chartsOf } from '../forms/forms.ts';
import { Wording } from '../wording/wording.ts';

/** Runs the real command without figures. A scenario is a built-in one's name, or an object. */
export async function resultsOf(scenarios, flags = []) {
  const files = scenarios.map((each) => (typeof each === 'string' ? undefined : `${each.name}.json`));
  const cwd = scratch(
    Object.fromEntries(
      files.flatMap((file, index) => (file ? [[file, JSON.stringify(scenarios[index])]] : [])),
    ),
  );
  const names = scenarios.map((each, index) => files[index] ?? each);
  const { status, stderr } = await tidegauge(
    ['run', ...names, '--out', 'out', '--no-figures', '--workers', '1', ...flags],
    { cwd },
  );
  if (status !== 0) throw new Error(stderr);
  return join(cwd, 'out');
}

/** Every figure of a folder, by `experiment/figure`, composed but not drawn. */
export async function figuresOf(dir, language = 'en') {
  const words = new Wording(language);
  const figures = {};
  for (const experiment of await readExperiments(dir, await readManifest(dir))) {
    for await (const [figure, chart] of chartsOf(experiment, words)) {
      figures[`${experiment.record.name}/${figure.name}`] = compose(words, chart);
    }
  }
  return figures;
}

/** The layers of a specification that draw one type of mark. */
export function layersOf(spec, type) {
  const parts = spec.vconcat ?? spec.hconcat ?? spec.layer;
  if (parts) return parts.flatMap((part) => layersOf(part, type));
  return spec.mark.type === type ? [{ ...spec.mark, rows: spec.data.values }] : [];
}
