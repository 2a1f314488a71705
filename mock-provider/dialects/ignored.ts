// Which of a request's parameters the mock does not honour. An unknown one counts among them, since a
// server's own, such as `best_of`, can change the bill as much as any.

/** These steer the choice of words, which the mock does not model, or only label the request. */
const HARMLESS = new Set([
  'temperature',
  'top_p',
  'top_k',
  'min_p',
  'seed',
  'frequency_penalty',
  'presence_penalty',
  'repetition_penalty',
  'logit_bias',
  'parallel_tool_calls',
  'stream_options',
  'include',
  'store',
  'user',
  'metadata',
  'safety_identifier',
  'prompt_cache_key',
  'cache_control',
]);
/** These say what would happen without them, and so do `null`, `false`, 0 and an empty list. */
const DEFAULTS = new Set([
  'service_tier="auto"',
  'service_tier="default"',
  'truncation="disabled"',
  'modalities=["text"]',
  'thinking={"type":"disabled"}',
]);
const OWN_TOOLS: unknown[] = [undefined, null, 'function', 'custom'];
const MOST_NAMED = 10;
const LONGEST_NAME = 40;

/** `honoured` has the keys that the dialect reads. `within` names one that holds further parameters beside `format`. */
export function ignoredIn(body: unknown, honoured: object, within?: string): string[] {
  const fields = Object(body);
  const ignored = Object.keys(fields).filter(
    (key) => !Object.hasOwn(honoured, key) && !HARMLESS.has(key) && !isDefault(key, fields[key]),
  );
  for (const [key, value] of Object.entries((within && fields[within]) ?? {}))
    if (key !== 'format' && !isDefault(key, value)) ignored.push(`${within}.${key}`);
  // A provider runs a tool such as web search by itself, and bills it apart.
  for (const tool of fields.tools ?? [])
    if (!OWN_TOOLS.includes(tool.type)) ignored.push(`tools: ${textOrNothing(tool.type)}`);
  return ignored.slice(0, MOST_NAMED).map((name) => name.slice(0, LONGEST_NAME).replace(/[^ -~]/g, '?'));
}

/** A hook that gathers the first few `names`, since a client could make up new ones without end. */
export function noteIgnored(names: Set<string>, onNew?: (name: string) => void): (name: string) => void {
  return (name) => {
    if (names.has(name) || names.size === MOST_NAMED) return;
    names.add(name);
    onNew?.(name);
  };
}

function isDefault(key: string, value: unknown): boolean {
  if (!value || (Array.isArray(value) && value.length === 0)) return true;
  const isFlat =
    typeof value !== 'object' || Object.values(value).every((inner) => typeof inner === 'string');
  return isFlat && DEFAULTS.has(`${key}=${JSON.stringify(value)}`);
}

function textOrNothing(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
