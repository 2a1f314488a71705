// One run as an animation: the arms side by side on one clock, and the story of a chosen client.

import { formatValue } from '../../../engine/results/format.ts';
import type { Question, ShownPoint, SimulationMessage, Watched } from '../messages.ts';
import type { ReplayedArm } from '../replay.ts';
import { armPanel } from './arm.ts';
import { button, div, element, fill, type Part, setText } from './dom.ts';
import { faultBands, faultList } from './faults.ts';
import { fittingSpeed, type Scale, SPEEDS, scaleOf } from './scale.ts';
import { StoryPanel } from './story.ts';
import { filled, type Words } from './words.ts';

const SCRUBBER_STEPS = 500;
/** How long a refusal stays in sight, by the viewer's clock. */
const REFUSAL_MS = 220;
/** A hidden tab gets no frames, and the run waits for it. */
const LONGEST_FRAME_MS = 250;

export class Player {
  readonly root: HTMLElement;
  readonly story: StoryPanel;
  private readonly toggle = button('', () => (this.frame ? this.pause() : this.play()), { class: 'play' });
  private readonly scrubber = element('input', { type: 'range', min: 0, max: SCRUBBER_STEPS });
  private readonly clock = element('b', { class: 'clock', dir: 'ltr' });
  private readonly speed = element('select');
  private readonly point = element('select');
  private readonly run = element('input', { type: 'number', min: 1, required: true });
  private readonly pointField: HTMLElement;
  private readonly stage = div('arms');
  private readonly notes = element('p', { class: 'note' });
  private readonly morePanels = element('small', { class: 'phone-hint' });
  private readonly bands = div('bands');
  private readonly faults = element('div');
  private parts: Part[] = [];
  private points: ShownPoint[] = [];
  private scale: Scale = scaleOf({ arms: [], armsLeftOut: 0 });
  private time = 0;
  private frame = 0;

  constructor(
    private readonly words: Words,
    private readonly ask: (question: Question) => void,
    watch: (watched: Watched) => void,
  ) {
    this.story = new StoryPanel(words);
    const field = (label: string, input: HTMLElement): HTMLElement => element('label', {}, label, input);
    this.pointField = field(words.point, this.point);
    const speeds = SPEEDS.map((value) => element('option', { value }, `${value}×`));
    fill(this.speed, element('option', { value: 0 }, words.auto), speeds);
    this.scrubber.ariaLabel = words.time;
    this.scrubber.addEventListener('input', () => {
      this.pause();
      this.show((this.scrubber.valueAsNumber / SCRUBBER_STEPS) * this.scale.endMs);
    });
    this.point.addEventListener('change', () => watch({ at: this.points[this.point.selectedIndex]?.at }));
    this.run.addEventListener(
      'change',
      () => this.run.reportValidity() && watch({ run: this.run.valueAsNumber }),
    );
    this.root = element(
      'section',
      { id: 'player' },
      element('h3', { class: 'unseen' }, words.oneRun),
      div(
        'transport',
        div('timeline', this.toggle, div('track', this.bands, this.scrubber), this.clock),
        field(words.speed, this.speed),
        field(words.run, this.run),
        this.pointField,
      ),
      this.faults,
      this.morePanels,
      this.stage,
      this.notes,
      this.story,
    );
  }

  load({ replay, run, runs, point, points }: SimulationMessage & { kind: 'replay' }): void {
    const { words } = this;
    const scale = scaleOf(replay);
    this.scale = scale;
    this.setStale(false);
    fill(
      this.point,
      points.map(({ name }) => element('option', {}, name)),
    );
    this.points = points;
    this.point.selectedIndex = point;
    this.pointField.hidden = points.length < 2;
    Object.assign(this.run, { max: runs, value: run });
    const panels = replay.arms.map((arm) =>
      armPanel(words, arm, scale, (...client) => this.choose(arm, ...client)),
    );
    const faults = faultList(words, scale.sharedFaults, scale.endMs);
    this.parts = [faults, ...panels];
    fill(this.stage, panels);
    fill(this.morePanels, panels.length > 2 && filled(words.morePanels, { count: panels.length }));
    fill(this.faults, faults);
    fill(this.bands, faultBands(scale.sharedFaults, scale.endMs));
    fill(
      this.notes,
      words.choose,
      replay.armsLeftOut > 0 && ` ${filled(words.armsLeftOut, { count: replay.armsLeftOut })}`,
    );
    this.story.clear();
    // Who asks for less motion gets the run's end, and can still play or scrub it.
    this.pause();
    this.show(this.scale.endMs);
    if (!matchMedia('(prefers-reduced-motion: reduce)').matches) this.play();
  }

  /** A run of an earlier choice can no longer be asked about. */
  setStale(isStale: boolean): void {
    this.root.classList.toggle('stale', isStale);
    this.root.inert = isStale;
  }

  pause(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.toggle.textContent = this.words.play;
  }

  private get rate(): number {
    return Number(this.speed.value) || fittingSpeed(this.scale, this.time);
  }

  private choose({ name, label }: ReplayedArm, job: number, classLabel: string, mark: HTMLElement): void {
    const title = filled(classLabel ? this.words.storyOfClass : this.words.story, {
      job,
      arm: label,
      class: classLabel,
    });
    this.story.choose(title, mark);
    this.ask({ kind: 'story', arm: name, job });
  }

  private play(): void {
    if (this.time >= this.scale.endMs) this.show(0);
    this.toggle.textContent = this.words.pause;
    let last: number | undefined;
    const advance = (now: number): void => {
      const passed = Math.min(now - (last ?? now), LONGEST_FRAME_MS);
      last = now;
      this.show(Math.min(this.scale.endMs, this.time + passed * this.rate));
      if (this.time < this.scale.endMs) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.frame = requestAnimationFrame(advance);
  }

  private show(time: number): void {
    this.time = time;
    this.scrubber.valueAsNumber = (time / this.scale.endMs) * SCRUBBER_STEPS;
    const reading = formatValue(Math.round(time), 'ms');
    this.scrubber.ariaValueText = reading;
    setText(this.clock, reading);
    for (const part of this.parts) part.show(time, REFUSAL_MS * this.rate);
  }
}
