// A harbour's assistant. It finds a notice, looks up the tide, has its draft reviewed three ways at once,
// and gives a typed answer. The files beside this one make its four kinds of call with one package each.
import * as z from 'zod';

/** Stands for a long system prompt, which every call begins with. */
export const HANDBOOK = 'Answer as the harbour office would, and put safety first. '.repeat(200);
export const TOOL = { name: 'sea_level', run: () => '1.2 m' };
export const MOST_TURNS = 10;
export const Answer = z.object({ reply: z.string(), urgent: z.boolean() });

const NOTICES = ['The north quay is shut.', 'The channel is dredged.', 'A buoy has gone adrift.'];
const REVIEWS = ['facts', 'style', 'risks'];

const similarity = (a, b) => a.reduce((sum, each, index) => sum + each * b[index], 0);

export function assistant({ embed, research, ask, decide }) {
  let index;
  return async ({ messages, signal }) => {
    const adding = (content) => [...messages, { role: 'user', content }];
    index ??= await embed(NOTICES, signal);
    const [query] = await embed([messages.at(-1).content], signal);
    const scores = index.map((vector) => similarity(vector, query));
    const notice = NOTICES[scores.indexOf(Math.max(...scores))];

    const draft = await research(adding(notice), signal);
    const reviews = await Promise.all(REVIEWS.map((side) => ask(adding(`Check ${side}: ${draft}`), signal)));
    const { reply } = await decide(adding([draft, ...reviews].join('\n')), signal);
    return reply;
  };
}
