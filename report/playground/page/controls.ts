// The sliders and switches. They hold no state: each shows the settings, and asks for others when it is moved.

import type { PageState, ShownControl } from '../messages.ts';
import { div, element, fill } from './dom.ts';
import type { Words } from './words.ts';

interface Widget {
  root: HTMLElement;
  /** `position` is an option's, or -1 for none. */
  show(position: number, text: string): void;
}

export class Controls {
  readonly root = div('controls');
  private shown = '';
  private widgets: [ShownControl, Widget][] = [];
  private choice: PageState = { name: '', settings: [] };

  constructor(
    private readonly words: Words,
    private readonly onChange: (settings: string[]) => void,
  ) {}

  /** The same controls are left in place, since one may be in the user's hand. */
  offer(controls: ShownControl[]): void {
    if (JSON.stringify(controls) === this.shown) return;
    this.shown = JSON.stringify(controls);
    this.widgets = controls.map((control, index) => {
      const widgetOf = control.kind === 'slider' ? slider : toggle;
      return [control, widgetOf(control, `control-${index}`, (position) => this.move(control, position))];
    });
    const none = controls.length === 0 && element('p', { class: 'note' }, this.words.noControls);
    fill(
      this.root,
      this.widgets.map(([, { root }]) => root),
      none,
    );
    this.show(this.choice);
  }

  get isEmpty(): boolean {
    return this.shown === '';
  }

  clear(): void {
    this.shown = '';
    this.widgets = [];
    fill(this.root);
  }

  show(choice: PageState): void {
    this.choice = choice;
    const { settings, at = [] } = choice;
    for (const [{ paths, options, rest, kind }, widget] of this.widgets) {
      const prefix = `${paths[0]}=`;
      const value = settings.findLast((text) => text.startsWith(prefix))?.slice(prefix.length);
      const stated = options.filter(({ isStated }) => isStated);
      if (value === undefined) {
        const watched = options.findIndex((option) => option.isStated && at.includes(prefix + option.value));
        // Of a sweep's values, a slider names the one that is animated, and ▲ marks them all.
        const position = watched < 0 ? rest : watched;
        widget.show(
          kind === 'switch' && stated.length > 1 ? -1 : position,
          options[position]?.label ?? this.words.notSet,
        );
      } else {
        const position = options.findIndex((option) => option.value === value);
        widget.show(position, options[position]?.label ?? value);
      }
      widget.root.classList.toggle('moved', value !== undefined);
    }
  }

  private move({ paths, options }: ShownControl, position: number): void {
    const others = this.choice.settings.filter((text) => !paths.some((path) => text.startsWith(`${path}=`)));
    const option = options[position];
    // Back at the one value that the scenario states, there is nothing to set.
    const isHome = options.every((each) => each.isStated === (each === option));
    this.onChange(isHome ? others : [...others, ...paths.map((path) => `${path}=${option?.value}`)]);
  }
}

function slider({ label, options }: ShownControl, id: string, move: (position: number) => void): Widget {
  const last = options.length - 1;
  const input = element('input', { id, type: 'range', min: 0, max: last });
  input.addEventListener('input', () => move(input.valueAsNumber));
  const value = element('b');
  const marks = options.map(
    ({ isStated }, index) => isStated && element('i', { style: `--at:${index / last}` }, '▲'),
  );
  const root = div(
    'control',
    div('heading', element('label', { for: id }, label), value),
    input,
    element('div', { class: 'marks', 'aria-hidden': 'true' }, marks),
  );
  return {
    root,
    show(position, text) {
      input.valueAsNumber = Math.max(0, position);
      input.setAttribute('aria-valuetext', text);
      value.textContent = text;
    },
  };
}

function toggle({ label, options }: ShownControl, name: string, move: (position: number) => void): Widget {
  const inputs = options.map((_, index) => {
    const input = element('input', { type: 'radio', name });
    input.addEventListener('change', () => move(index));
    return input;
  });
  const choices = options.map((option, index) =>
    element(
      'label',
      {},
      inputs[index],
      option.label,
      option.isStated && element('i', { 'aria-hidden': 'true' }, '▲'),
    ),
  );
  return {
    root: element('fieldset', { class: 'control' }, element('legend', {}, label), div('switch', choices)),
    show(position) {
      for (const [index, input] of inputs.entries()) input.checked = index === position;
    },
  };
}
