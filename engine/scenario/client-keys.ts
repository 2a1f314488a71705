import { followsHeaders } from '../../lib/client/check-policies.ts';
import type { Locate } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { isModule } from './client-shape.ts';
import type { Arm, Scenario } from './schema.ts';

/** Each with its value when it is left unsaid. */
const BUILTIN_ONLY = { acceptDone: false, acceptEmpty: undefined, maxTokensAs: undefined, errors: undefined };

/** Refuses the keys of an arm that its kind of client would ignore. */
export function checkClientKeys(arm: Arm, service: Scenario['service'], locate: Locate): void {
  const refuse = (key: keyof Arm, reason: string): never => {
    throw new InputError(`${locate([key])}: ${reason}`);
  };
  if (arm.isolate !== undefined && !isModule(arm.client))
    refuse('isolate', 'is for a module; clients of any other kind never share their state');
  if (arm.client === 'builtin') {
    if (arm.clientOptions)
      refuse(
        'clientOptions',
        'is for an SDK or a module; the built-in client takes retry, timeout and the other keys of the arm',
      );
    return;
  }
  if (service !== 'chat') refuse('client', `only the built-in client can call the ${service} service`);
  for (const key of ['acceptDone', 'acceptEmpty', 'maxTokensAs', 'errors'] as const)
    if (arm[key] !== BUILTIN_ONLY[key]) refuse(key, 'is for the built-in client alone');
  if (arm.dialect !== 'openai' && arm.dialect !== (CLIENT_MODELS.get(arm.client)?.dialect ?? arm.client))
    refuse('dialect', 'is for the built-in client; any other speaks its own');
  if (followsHeaders(arm))
    refuse('limiter', 'can follow the rate-limit headers for the built-in client alone');
  if (typeof arm.client === 'string') return;

  if (arm.clientOptions) refuse('clientOptions', 'is for an SDK or a module; give a command arguments');
  if (arm.idempotencyKey)
    refuse('idempotencyKey', "cannot reach a command's requests; send the key from its code");
  const blocks = [arm, ...Object.values(arm.classes ?? {}), ...Object.values(arm.route?.policies ?? {})];
  if (blocks.some(({ timeout }) => timeout?.firstEvent || timeout?.firstText || timeout?.idle))
    refuse(
      'timeout',
      "firstText, firstEvent and idle cannot hear a command's streams; use total, or set them in its code",
    );
}
