// A client's verdicts on all the cases, in words and as JSON.

import { type CommandAnswer, styled, type Text } from '../../report/answer/answer.ts';
import { dummyKeys } from '../../runner/clients/command/environment.ts';
import { clientNamed, type ProbeOptions, probeClient } from './probe.ts';
import { type CaseVerdict, hasFailed } from './verdict.ts';

export interface Scorecard {
  cases: CaseVerdict[];
  /** For an SDK: the same cases, with it used as its documentation advises. */
  advised?: { how: string; cases: CaseVerdict[] };
}

export async function scoreClient(name: string, options: ProbeOptions): Promise<Scorecard> {
  Object.assign(process.env, dummyKeys(process.env));
  const { advised, ...client } = await clientNamed(name);
  return {
    cases: await probeClient(client, options),
    advised: advised && {
      how: advised.how,
      cases: await probeClient({ ...client, load: advised.load }, options),
    },
  };
}

export function scorecardJson({ cases, advised }: Scorecard): object {
  const shown = (some: CaseVerdict[]): object[] => some.map(({ flaw: _, ...rest }) => rest);
  return { cases: shown(cases), advised: advised && { ...advised, cases: shown(advised.cases) } };
}

export function scorecardAnswer(title: string, { cases, advised }: Scorecard): CommandAnswer {
  const width = Math.max(12, ...cases.map(({ name }) => name.length));
  const line = (label: string, text: string): Text => [
    '      ',
    styled('quiet', `  ${label}`.padEnd(width)),
    `  ${text}`,
  ];
  const blocks = cases.map((verdict, index) => {
    const other = advised?.cases[index];
    return [
      [markOf(verdict), `  ${verdict.name.padEnd(width)}  ${verdict.staged}`],
      line('the client', verdict.observed),
      ...(hasFailed(verdict) ? [line('why', verdict.why), line('mend', verdict.mend)] : []),
      other &&
        !(other.passed && verdict.passed) &&
        line('as advised', other.passed ? `passes: ${other.observed}` : other.observed),
    ];
  });
  const asAdvised =
    advised &&
    `That is a stream read the plain way. As its docs advise (${advised.how}): ${scoreOf(advised.cases)}`;
  return { blocks: [[{ heading: styled('strong', title) }], ...blocks, [scoreOf(cases), asAdvised]] };
}

function markOf(verdict: CaseVerdict): Text {
  if (verdict.passed) return styled('fine', 'pass');
  return verdict.applicable ? styled('failing', 'FAIL') : styled('quiet', 'n/a ');
}

function scoreOf(cases: CaseVerdict[]): string {
  const list = (label: string, some: CaseVerdict[]): string =>
    some.length > 0 ? ` ${label}: ${some.map(({ name }) => name).join(', ')}.` : '';
  const passed = cases.filter((each) => each.passed).length;
  const unexercised = cases.filter(({ applicable }) => !applicable);
  return `${passed} of ${cases.length} cases passed.${list('Failed', cases.filter(hasFailed))}${list('Not applicable', unexercised)}`;
}
