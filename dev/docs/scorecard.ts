// The probe's cases, and how our client and the installed SDKs do in them.

import { builtinWith } from '../../tools/probe/in-memory.ts';
import { CASES, clientNamed, probeClient } from '../../tools/probe/probe.ts';
import { type CaseVerdict, spell } from '../../tools/probe/verdict.ts';
import type { Rows } from './pages.ts';

export function caseRows(): Rows {
  return [
    ['Case', 'What is staged'],
    ...CASES.map(({ name, staged, caller }) => [
      `\`${name}\``,
      staged + (caller ? ' Not for commands.' : ''),
    ]),
  ];
}

/** A case that every client passes has no row. */
export async function scorecardRows(): Promise<Rows> {
  const columns = new Map([['Ours, with no policy', await probeClient(builtinWith({}))]]);
  for (const name of ['builtin', 'openai', 'anthropic', 'ai']) {
    const client = await clientNamed(name);
    const packages = Object.keys(client.inputs).map((input) => `\`${input}\``);
    columns.set(packages.join(' with ') || '`builtin`', await probeClient(client));
    if (client.advised)
      columns.set(`\`${name}\` as advised`, await probeClient({ ...client, load: client.advised.load }));
  }
  const verdicts = [...columns.values()];
  const rows = CASES.map(({ name }, index) => [
    `\`${name}\``,
    ...verdicts.map((column) => wordVerdict(column[index] as CaseVerdict)),
  ]);
  return [
    ['Case', ...columns.keys()],
    ...rows.filter(([, ...cells]) => cells.some((cell) => cell !== 'pass')),
    [
      'Passed',
      ...verdicts.map((column) => `${column.filter(({ passed }) => passed).length} of ${CASES.length}`),
    ],
  ];
}

function wordVerdict({ passed, applicable, flaw, endsAtMs }: CaseVerdict): string {
  if (passed) return 'pass';
  if (!applicable) return 'n/a';
  return `**${endsAtMs ? `ends only after ${spell(endsAtMs)}` : flaw}**`;
}
