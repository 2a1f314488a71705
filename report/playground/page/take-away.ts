// The command, the downloads and the link.

import type { Offer, PageState } from '../messages.ts';
import { button, download, element } from './dom.ts';
import type { Words } from './words.ts';

export class TakeAway {
  readonly root: HTMLElement;
  readonly csv: HTMLButtonElement;
  private readonly lead = element('p');
  private readonly command = element('pre', { id: 'command', class: 'command', dir: 'ltr', lang: 'en' });
  private readonly link: HTMLButtonElement;
  private readonly notice = element('p', { class: 'note', role: 'status' });
  private scenario = { file: '', text: '' };

  constructor(
    private readonly words: Words,
    askForCsv: () => void,
  ) {
    this.csv = button(words.csv, askForCsv);
    this.link = button(words.copyLink, async () => {
      const copying = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
      this.notice.textContent = await copying.then(
        () => words.copied,
        () => words.notCopied,
      );
    });
    const scenario = button(words.scenario, () =>
      download(this.scenario.file, 'application/yaml', this.scenario.text),
    );
    const buttons = element('p', { class: 'buttons' }, this.link, scenario, this.csv);
    this.root = element(
      'section',
      {},
      element('h3', {}, words.takeAway),
      this.lead,
      this.command,
      buttons,
      this.notice,
    );
  }

  show(offer: Offer, { yaml, settings }: PageState, command: string): void {
    this.lead.textContent =
      offer.isBuiltIn && yaml === undefined ? this.words.command : this.words.commandWithFile;
    this.command.textContent = command;
    // The controls' positions are flags of the command, so the file names them.
    const header = settings.map((text) => `# The playground had: --set ${text}\n`).join('');
    this.scenario = { file: `${offer.name}.yaml`, text: header + (yaml ?? offer.yaml) };
  }

  setLinkable(isLinkable: boolean): void {
    this.link.disabled = !isLinkable;
    this.notice.textContent = isLinkable ? '' : this.words.unlinkable;
  }
}
