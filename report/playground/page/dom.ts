/** A view stands for its `root`. */
export type DomChild = Node | { root: Node } | string | false | undefined | DomChild[];
/** A part of the animation. */
export interface Part {
  root: HTMLElement;
  /** A refusal takes no time, so it stays in sight for `holdMs`. */
  show(time: number, holdMs: number): void;
}
type Attributes = Record<string, string | number | boolean | undefined>;

/** A string among the children is always text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: DomChild[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) made.setAttribute(name, value === true ? '' : String(value));
  }
  fill(made, children);
  return made;
}

export function fill(parent: Element, ...children: DomChild[]): void {
  parent.replaceChildren(...nodesIn(children));
}

function nodesIn(child: DomChild): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesIn);
  if (!child) return [];
  return [typeof child === 'object' && 'root' in child ? child.root : child];
}

export function div(className: string, ...children: DomChild[]): HTMLElement {
  return element('div', { class: className }, children);
}

export function button(label: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, label);
  made.addEventListener('click', onClick);
  return made;
}

/** For every frame of an animation: it leaves alone a text that has not changed. */
export function setText(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function download(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
