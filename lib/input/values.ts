/** A set of keys, or a list. */
export function isBranch(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Outside an ES module package, a user's TypeScript file becomes CommonJS, which nests its default export. */
export function defaultExportOf({ default: exported }: Record<string, unknown>): unknown {
  return isBranch(exported) && exported.__esModule ? exported.default : exported;
}
