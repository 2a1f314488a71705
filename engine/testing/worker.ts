import { MESSAGE_LOOP } from '../../lib/time/event-loop.ts';
import { evaluate } from '../evaluate.ts';
import { serialExecutor } from '../executor.ts';
import { virtualStage } from '../run/stage.ts';
import { planOf } from '../scenario/plan.ts';
import { sourceOf } from '../scenario/source.ts';

self.onmessage = ({ data: scenario }) =>
  planOf(sourceOf(scenario, 's'))
    .then((plan) => evaluate(plan, serialExecutor(virtualStage(MESSAGE_LOOP))))
    .then(postMessage, (error) => postMessage(error.stack));
