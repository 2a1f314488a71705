// A resolve hook. A module imported with a copy's number passes it on to the files that it imports, so
// that they are evaluated afresh too. It is JavaScript because it loads before any loader can be relied on.

let shared = [];

export function initialize(data) {
  shared = data;
}

export async function resolve(specifier, context, next) {
  return inCopy(await next(specifier, context), context);
}

/** For `registerHooks`, which also sees `require`. That has a cache of its own, which is cleared instead. */
export function resolveSync(specifier, context, next) {
  const resolved = next(specifier, context);
  return context.conditions.includes('require') ? resolved : inCopy(resolved, context);
}

function inCopy(resolved, context) {
  const copy = /[?&]tidegauge-copy=(\d+)/.exec(context.parentURL ?? '')?.[1];
  if (!copy || !resolved.url.startsWith('file:') || shared.some((part) => resolved.url.includes(part))) {
    return resolved;
  }
  const url = new URL(resolved.url);
  url.searchParams.set('tidegauge-copy', copy);
  return { ...resolved, url: url.href };
}
