// One experiment's answer: its statements, its tables, and what they rest on. Every medium only shows it.

import { buildFinding, shownMetrics } from '../../engine/judge/finding.ts';
import { fewJobs } from '../../engine/judge/samples.ts';
import type { Finding, Statement } from '../../engine/results/finding.ts';
import { groupBy, groupRows, mainClockOf } from '../../engine/results/groups.ts';
import { needsSaying } from '../../engine/results/manifest.ts';
import { isNote, type Warning } from '../../engine/results/manifest-warnings.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import type { Point } from '../../engine/results/point.ts';
import type { Block, CommandAnswer } from '../answer/answer.ts';
import { wordPremises } from '../answer/rests-on.ts';
import { wordFinding } from '../wording/finding.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { tellLesson } from './lesson.ts';
import { briefTable, fullTables, metricsThatFit, type Tabled } from './tables.ts';

/** `brief` fits one screen. `full` adds the intervals and the differences. */
export type Detail = 'brief' | 'full';

export interface ExperimentAnswer extends Required<Pick<CommandAnswer, 'warnings' | 'restsOn'>> {
  finding: Finding;
  /** The text of each of the finding's statements. */
  sentences: string[];
  /** What a built-in experiment teaches, in place of the sentences: a headline, and then the rest. */
  lesson?: string[];
  tables: Block[];
  /** The warnings of a built-in experiment about what it does on purpose. */
  intended: string[];
}

export function experimentAnswer(voice: PageVoice, results: Tabled, detail: Detail): ExperimentAnswer {
  const { record, expectations } = results;
  const finding = buildFinding(record.scenario, results);
  const all = shownMetrics(record.scenario, finding, results);
  const metrics = detail === 'full' ? all : metricsThatFit(voice, results, all);
  const cited = finding.statements.flatMap((each) => (each.kind === 'difference' ? each.metric : []));
  const warnings = warningsFor(results, finding, [
    ...metrics,
    ...cited,
    ...expectations.map(({ metric }) => metric),
  ]);
  const word = (test: (each: Warning) => boolean): string[] => [
    ...new Set(warnings.filter(test).map((each) => voice.warning(each))),
  ];
  return {
    finding,
    sentences: wordFinding(voice, finding, expectations),
    lesson: tellLesson(voice.words, results),
    tables:
      detail === 'full'
        ? fullTables(voice, results, metrics)
        : [
            briefTable(
              voice,
              results,
              metrics,
              finding.statements.flatMap((each) => pointsIn(each, results)),
            ),
          ],
    warnings: word((each) => !isNote(each) && needsSaying(record, each)),
    intended: word((each) => !isNote(each) && !needsSaying(record, each)),
    restsOn: [
      ...wordPremises(voice.words, record.restsOn),
      ...word(isNote).map((text) => ({ text, miss: false })),
    ],
  };
}

/** Leaves out what the finding has said, and warns of a thin percentile only if it is `shown`. */
function warningsFor(
  { record, runs, classes, warnings }: Tabled,
  { statements }: Finding,
  shown: Metric[],
): Warning[] {
  const said = [
    'horizon',
    'no-jobs',
    'few-jobs',
    ...(statements.some(({ kind }) => kind === 'uneven') ? ['two-groups'] : []),
  ];
  const mainClock = mainClockOf(runs);
  const groups = (classes.length > 0 ? groupBy(classes, (row) => row.class) : [runs])
    .flatMap((rows) => groupRows(rows))
    .filter(({ clock }) => clock === mainClock);
  return [
    ...warnings.filter(({ kind }) => !said.includes(kind)),
    ...fewJobs([...new Set(shown)], groups, record.scenario),
  ];
}

function pointsIn(statement: Statement, { expectations }: Tabled): Point[] {
  if (statement.kind === 'difference') return statement.gaps.map(({ point }) => point);
  if (statement.kind === 'holds') return statement.points.slice(0, 1);
  const place = statement.kind === 'expectation' ? expectations[statement.check] : statement;
  return place && 'clock' in place && place.point ? [place.point] : [];
}
