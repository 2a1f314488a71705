import { sourceOf } from '../../../engine/scenario/source.ts';
import { loadPlan } from '../../scenario/load.ts';
import { runOnClock } from '../../stages/choose.ts';

export function planArm(arm, scenario = {}, directory = process.cwd()) {
  return loadPlan(sourceOf({ workload: { herd: 1 }, ...scenario, arms: { arm } }, 'test', directory));
}

/** One run's metrics, and its rows of attempts.csv. */
export async function runArm(arm, { clock = 'virtual', run = 1, directory, ...scenario } = {}) {
  const [cell] = (await planArm(arm, scenario, directory)).cells;
  const attempts = [];
  const { metrics } = await runOnClock(cell, clock, run, {
    recorder: { attempt: (row) => attempts.push(row) },
  });
  return { ...metrics, attempts };
}

/** The source of a client module. Its `call` may use `post(body)` and `whole()`, which gives a blocking answer. */
export function moduleWith(call, top = '') {
  return `${top}
export default ({ fetch, baseURL, apiKey, options, providers }) => async ({ messages, signal, onText }) => {
  const url = baseURL + '/chat/completions';
  const headers = { authorization: 'Bearer ' + apiKey };
  const post = (body) => fetch(url, { method: 'POST', headers, signal, body: JSON.stringify({ messages, ...body }) });
  const read = async (response) => {
    if (!response.ok) throw Object.assign(new Error('refused'), { status: response.status, headers: response.headers });
    return (await response.json()).choices[0].message.content;
  };
  const whole = async (body) => read(await post(body));
  ${call}
};
`;
}
