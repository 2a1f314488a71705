// The model routes and the list of models, under the paths that the SDKs use for them.

import { anthropic } from '../dialects/anthropic.ts';
import type { ServerDialect } from '../dialects/dialect.ts';
import { openai } from '../dialects/openai.ts';
import { onAzure } from '../dialects/openai-common.ts';
import { DEFAULT_MODEL } from '../dialects/request.ts';
import { responses } from '../dialects/responses.ts';
import { counting, embeddings } from '../dialects/side-calls.ts';
import type { ProviderSettings } from '../settings.ts';

export const MODEL_PATHS = [
  '/v1/chat/completions',
  '/v1/responses',
  '/v1/messages',
  '/v1/embeddings',
  '/v1/responses/input_tokens',
  '/v1/messages/count_tokens',
  '/openai/deployments/NAME/chat/completions',
  '/openai/v1/chat/completions',
  '/openai/v1/responses',
  '/v1/models',
];

/** Azure's SDK adds its paths to whatever it is given: our origin, or our base URL with its /v1. */
const OPENAI_PATH =
  /^(?=\/v1|\/openai)(?:\/v1)?(?<azure>\/openai(?:\/v1)?)?(?:\/deployments\/(?<deployment>[^/]{1,256}))?\/(?<api>chat\/completions|responses(?:\/input_tokens)?|embeddings|models)(?:(?<=models)\/(?<model>[^/]{1,256}))?$/;
const DIALECTS = new Map(
  Object.entries({
    'chat/completions': openai,
    responses,
    'responses/input_tokens': counting(responses, { object: 'response.input_tokens' }),
    embeddings,
  }).map(([api, plain]) => [api, { plain, azure: onAzure(plain) }]),
);
const ANTHROPIC_PATHS = new Map([
  ['/v1/messages', anthropic],
  ['/v1/messages/count_tokens', counting(anthropic)],
]);

export interface ModelRoute {
  dialect: ServerDialect;
  deployment?: string;
}

export function modelRoute(path: string, like: ProviderSettings['like']): ModelRoute | undefined {
  const ofAnthropic = ANTHROPIC_PATHS.get(path);
  if (ofAnthropic) return { dialect: ofAnthropic };
  // Most requests take a plain path, which needs no search.
  const plain = like !== 'azure' && path.startsWith('/v1/') && DIALECTS.get(path.slice('/v1/'.length))?.plain;
  if (plain) return { dialect: plain };
  const { azure, deployment, api = '' } = OPENAI_PATH.exec(path)?.groups ?? {};
  const dialects = DIALECTS.get(api);
  return (
    dialects && {
      dialect: azure || deployment || like === 'azure' ? dialects.azure : dialects.plain,
      deployment,
    }
  );
}

/** The body for the list of models or for one of them, if that is what `path` asks for. Any name is a model. */
export function modelsAt(
  path: string,
  isAnthropic: boolean,
  faults: ProviderSettings['faults'],
): object | undefined {
  const { api, model } = OPENAI_PATH.exec(path)?.groups ?? {};
  if (api !== 'models') return undefined;
  const describe = (id: string): object =>
    isAnthropic
      ? { id, type: 'model', display_name: id, created_at: '1970-01-01T00:00:00Z' }
      : { id, object: 'model', created: 0, owned_by: DEFAULT_MODEL };
  if (model) return describe(model);
  const ids = [...new Set([DEFAULT_MODEL, ...faults.flatMap((rule) => rule.model ?? [])])];
  const data = ids.map(describe);
  return isAnthropic
    ? { data, has_more: false, first_id: ids[0], last_id: ids.at(-1) }
    : { object: 'list', data };
}
