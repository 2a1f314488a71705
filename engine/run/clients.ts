import type { Call } from '../../lib/client/call.ts';
import { Fleet } from '../../lib/client/fleet.ts';
import { withPolicies } from '../../lib/client/stack.ts';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import type { Streams } from '../../lib/time/random.ts';
import { ScriptedRequest } from '../../mock-provider/script.ts';
import type { WorkerContext } from '../envelope/lane.ts';
import type { Cell } from '../scenario/plan.ts';
import type { Job } from './job.ts';
import type { Stage } from './stage.ts';
import type { StepScript } from './step-script.ts';

/** What the clients share lives outside them, so it outlasts a crash. */
export function fleetOf({ classes }: Cell): Fleet {
  return new Fleet(new Set(classes.map(({ priority = 0 }) => priority)).size > 1);
}

/** Starts the arm's clients, and gives the way to make a job's call through one of them. */
export function startClients(
  cell: Cell,
  stage: Stage,
  streams: Streams,
  fleet: Fleet,
): WorkerContext<Job>['perform'] {
  const { arm, providers } = cell;
  const model = CLIENT_MODELS.get(arm.client);
  const options = model?.options.parse(arm.clientOptions ?? {});
  const clients = Array.from({ length: cell.clients }, (_, client) => {
    const upstreams = providers.map(({ name, settings: { limits } }, index) => ({
      name,
      limits,
      transport: stage.transport(index, client),
    }));
    return withPolicies(
      model?.connect(upstreams, options, stage.clock) ?? upstreams,
      arm,
      stage.clock,
      fleet,
    );
  });
  const dealing = streams.for('clients');
  // Each run has conversations of its own, which a sticky route deals out afresh.
  const runName = streams.for('conversations').random()();
  const nameConversation = (job: Job, script: StepScript): string => `${runName} ${script.prefix ?? job.key}`;
  const isRouted = [arm, ...Object.values(arm.classes ?? {})].some(({ route }) => route);
  /** Jobs are dealt at random, but a user stays with one client. */
  function clientOf({ user, key }: Job): number {
    if (clients.length === 1) return 0;
    return user === undefined
      ? Math.floor(dealing.for(key).random()() * clients.length)
      : user % clients.length;
  }

  return (job, step, stop, idempotencyKey) => {
    const script = job.scripts[step] as StepScript;
    const observer = job.began(step);
    return (clients[clientOf(job)] as Call)({
      request: new ScriptedRequest(script, arm.stream, arm.maxTokens, script.expectedOutputTokens),
      stop,
      random: job.random.bind(job),
      observer,
      idempotencyKey,
      watchdog: undefined,
      priority: job.tally.workClass.priority,
      className: job.className,
      conversation: isRouted ? nameConversation.bind(undefined, job, script) : undefined,
      // Policies set these in copies of the context, and a copy that adds a key is several times slower.
      reason: undefined,
      tried: undefined,
      onLimits: undefined,
    });
  };
}
