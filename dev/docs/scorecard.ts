// The probe's cases, and how our client and the installed SDKs do in them.

import { builtinWith } from '../../tools/probe/in-memory.ts';
import { CASES, clientNamed, probeClient } from '../../tools/probe/probe.ts';
import type { CaseVerdict } from '../../tools/probe/verdict.ts';
import type { Rows } from './pages.ts';

interface ClientScore {
  heading: string;
  plain: CaseVerdict[];
  /** An SDK is also probed as its docs advise. */
  advised?: CaseVerdict[];
}

export async function scorecardRows(): Promise<Rows> {
  const scores: ClientScore[] = [{ heading: 'Bare', plain: await probeClient(builtinWith({})) }];
  for (const name of ['builtin', 'openai', 'anthropic', 'ai']) {
    const client = await clientNamed(name);
    const packages = Object.keys(client.inputs).map((input) => `\`${input}\``);
    scores.push({
      heading: packages.join(' with ') || '`builtin`',
      plain: await probeClient(client),
      advised: client.advised && (await probeClient({ ...client, load: client.advised.load })),
    });
  }
  return [
    ['Case', ...scores.map(({ heading }) => heading)],
    ...CASES.map(({ name, staged, caller }, index) => [
      `\`${name}\`: ${staged}${caller ? ' Not for commands.' : ''}`,
      ...scores.map(({ plain, advised }) => wordVerdict(plain[index] as CaseVerdict, advised?.[index])),
    ]),
    [
      `Passed, of ${CASES.length}`,
      ...scores.map(
        ({ plain, advised }) => count(plain) + (advised ? `, or ${count(advised)} as advised` : ''),
      ),
    ],
  ];
}

function wordVerdict(plain: CaseVerdict, advised = plain): string {
  if (!plain.applicable) return 'n/a';
  if (plain.passed) return advised.passed ? 'pass' : 'pass, but **fails** as advised';
  return advised.passed ? 'advised' : '**fail**';
}

function count(verdicts: CaseVerdict[]): string {
  return String(verdicts.filter(({ passed }) => passed).length);
}
