import { formatNumber, formatShare, formatValue } from '../results/format.ts';
import type { Metric, Unit } from '../results/metrics.ts';
import { fill, type PhraseValues } from '../results/phrase.ts';
import { describePoint, type Point, type Sweep } from '../results/point.ts';
import type { ClockName } from '../results/tables.ts';
import { formatSpan } from '../scenario/trace.ts';
import type { JudgePhrase } from './phrases.ts';

/** Where a figure comes from. */
export interface TablePlace {
  point?: Point;
  clock?: ClockName;
}

/**
 * Fills in phrases about one experiment. This voice names arms, metrics and paths as the scenario does, for
 * the terminal. The page's has the same sentences, with labels and in either language.
 */
export class Voice<Phrase extends string = never> {
  constructor(
    private readonly phrases: Record<Phrase | JudgePhrase, string>,
    protected readonly sweep: Sweep,
  ) {}

  say(phrase: Phrase | JudgePhrase, values: PhraseValues = {}): string {
    return fill(this.phrases[phrase], values, (number) => this.verbatim(number));
  }

  /** Text that is not ours to translate. */
  verbatim(text: string): string {
    return text;
  }

  /** Why the scenario has no real runs. A warning keeps only the English of it. */
  virtualOnly(reason: string): string {
    return reason;
  }

  arm(name: string): string {
    return `"${name}"`;
  }

  workClass(name: string): string {
    return `"${name}"`;
  }

  metric(metric: Metric): string {
    return metric;
  }

  point(point: Point): string {
    return this.verbatim(describePoint(point, this.sweep));
  }

  value(value: number, unit: Unit | 'ratio'): string {
    return this.verbatim(formatValue(value, unit));
  }

  /** Two shares lie points apart, which a percent sign would pass off as a share. */
  distance(value: number, unit: Unit, sign = ''): string {
    const text = this.verbatim(
      sign + (unit === 'share' ? formatNumber(value * 100) : formatValue(value, unit)),
    );
    return unit === 'share' ? this.say('points', { value: text }) : text;
  }

  difference(value: number, unit: Unit): string {
    return this.distance(value, unit, value > 0 ? '+' : '');
  }

  /** A time that may be hours long. */
  span(ms: number): string {
    return this.verbatim(formatSpan(ms));
  }

  share(share: number): string {
    return this.verbatim(formatShare(share));
  }

  list(items: string[], separator: 'comma' | 'semicolon' = 'comma'): string {
    return items.join(this.say(separator));
  }

  /** ` at provider.tokenDelay=9ms on the real clock`, or as much of it as there is to say. */
  at({ point = {}, clock }: TablePlace): string {
    const swept = Object.keys(point).length > 0 ? this.say('place.point', { point: this.point(point) }) : '';
    return swept + (clock === 'real' ? this.say('place.real') : '');
  }

  armAt(place: TablePlace & { arm: string }): string {
    return this.arm(place.arm) + this.at(place);
  }
}
