import { Document, isCollection, isPair, visit } from 'yaml';
import { BUILT_INS } from '../../experiments/index.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { BUILT_IN_NAMES } from './find.ts';

/** Its claims, titles and captions speak of its own parameters, so a copy that will be edited has none. */
export function builtInAsYaml(name: string): string {
  const builtIn = BUILT_INS.find((each) => each.name === name);
  if (!builtIn) {
    const hint = suggest(name, BUILT_IN_NAMES) || ' "tidegauge list" names them all.';
    throw new InputError(`--from: there is no built-in experiment "${name}".${hint}`);
  }
  const { name: _, claims, caveat, controls, fitted, figures = [], ...rest } = builtIn;
  const untitled = figures.map(({ title, caption, ...figure }) => figure);
  const document = new Document({ ...rest, figures: untitled }, { aliasDuplicateObjects: false });
  document.commentBefore = [
    ` The built-in experiment ${name}, without its claims and titles, which hold only at its own parameters.`,
    ...(fitted ? [` Fitted to published figures: ${fitted.join(', ')}.`] : []),
  ].join('\n');
  visit(document, {
    Collection(_, node) {
      node.flow = !node.items.some((item) => isCollection(isPair(item) ? item.value : item));
    },
  });
  return document.toString({ lineWidth: 110 });
}
