/** A set of keys, or a list. */
export function isBranch(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** A set of keys, and not a list. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return isBranch(value) && !Array.isArray(value);
}

/** Outside an ES module package, a user's TypeScript file becomes CommonJS, which nests its default export. */
export function defaultExportOf({ default: exported }: Record<string, unknown>): unknown {
  return isBranch(exported) && exported.__esModule ? exported.default : exported;
}
