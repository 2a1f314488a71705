// What the user has typed, kept until the tab is closed, so that no click and no reload loses it.

import type { PageState } from '../messages.ts';

type Draft = PageState & { yaml: string };
type Store = Pick<Storage, 'getItem' | 'setItem'>;

export class Drafts {
  private all: Draft[] = [];

  /** `store` is asked for at each use, since a browser may refuse it. The drafts then last until a reload. */
  constructor(
    private readonly key: string,
    private readonly store: () => Store,
  ) {
    try {
      this.all = JSON.parse(store().getItem(key) ?? '[]');
    } catch {}
  }

  /** `earlier` is the text that this one was typed over. An emptied editor takes the place of nothing. */
  keep({ yaml, ...choice }: PageState, earlier?: string): void {
    if (yaml?.trim() === '') return;
    this.all = this.all.filter((each) => each.yaml !== yaml && each.yaml !== earlier);
    if (yaml !== undefined) this.all.unshift({ ...choice, yaml });
    try {
      this.store().setItem(this.key, JSON.stringify(this.all));
    } catch {}
  }

  /** Those that are not in the editor, the latest first. */
  besides(text: string): Draft[] {
    return this.all.filter(({ yaml }) => yaml !== text);
  }
}
