import { formatShare, formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { type Block, type CommandAnswer, styled, type Text } from '../../report/answer/answer.ts';
import { type Spread, TIMES, type TimeGap, TOLERANCE } from './agreement.ts';
import type { Calibration, CaseResult } from './calibration.ts';

const HEADINGS = {
  fitted: 'Fitted on these, so agreement here proves little',
  checked: 'Checked on these, which the fit never saw',
};

export function calibrateAnswer({ machine, network, scenarios }: Calibration): CommandAnswer {
  const { median, p99 } = machine.timerLatenessMs;
  const items = [
    `A lone call on loopback adds ${ms(machine.roundTripMs)}, one late timer included.`,
    `Each of many calls at once adds ${ms(machine.dispatchMs)}.`,
    `A timer fires ${ms(median)} late (p99 ${ms(p99)}).`,
  ];
  return {
    blocks: [
      [{ heading: styled('strong', 'This machine (measured medians)') }, { items }],
      [
        {
          heading: styled(
            'strong',
            'For a scenario whose clients share one process on this machine (fitted)',
          ),
        },
        `network: { latency: ${network.latency}, dispatch: ${network.dispatch} }`,
      ],
      ...caseBlocks('fitted', scenarios),
      ...caseBlocks('checked', scenarios),
    ],
  };
}

function caseBlocks(role: CaseResult['role'], all: CaseResult[]): Block[] {
  const cases = all.filter((each) => each.role === role);
  const runs = cases[0]?.runs;
  const heading = [
    styled('strong', HEADINGS[role]),
    ` (medians of ${counted(runs ?? 0, 'run')} on each clock)`,
  ];
  const head = ['scenario', 'counts', 'simulated', 'measured', ...TIMES.map((metric) => `${metric} gap`)];
  const agreeing = cases.filter(({ agrees }) => agrees).length;
  const items = [
    `${agreeing} of ${cases.length} have equal counts and every median time within ${formatShare(TOLERANCE)}.`,
    ...cases.flatMap((each) => disagreements(each).map((line) => `${each.name}: ${line}`)),
  ];
  return [[{ heading }, { head, rows: cases.map(rowOf) }], [{ items }]];
}

function rowOf({ name, unequal, times }: CaseResult): Text[] {
  const shown = TIMES.map((metric) => times.find((time) => time.metric === metric));
  const [wall] = shown as [TimeGap];
  const counts = unequal.length === 0 ? 'equal' : styled('failing', 'UNEQUAL');
  return [name, counts, ms(wall.virtual.median), ms(wall.real.median), ...shown.map(spellGap)];
}

function spellGap(time: TimeGap | undefined): Text {
  if (!time) return '';
  const text = `${time.gap < 0 ? '-' : '+'}${Math.abs(time.gap * 100).toFixed(1)}%`;
  return time.agrees ? text : styled('failing', `${text} !`);
}

function disagreements({ unequal, times }: CaseResult): string[] {
  const spell = ({ median, min, max }: Spread): string => `${ms(median)} (${ms(min)} to ${ms(max)})`;
  const firstOfEach = unequal.filter(({ metric }, index) => metric !== unequal[index - 1]?.metric);
  return [
    ...firstOfEach.map(
      ({ metric, run, virtual, real }) => `${metric} in run ${run} is ${virtual} simulated, ${real} measured`,
    ),
    ...times
      .filter(({ agrees }) => !agrees)
      .map(
        ({ metric, virtual, real }) => `${metric} is ${spell(virtual)} simulated, ${spell(real)} measured`,
      ),
  ];
}

function ms(value: number): string {
  return formatValue(value, 'ms');
}
