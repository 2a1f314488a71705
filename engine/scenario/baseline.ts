/** The arm that the others are compared with: the one that the scenario names, or else its first. */
export function baselineOf({ baseline, arms }: { baseline?: unknown; arms: object }): string {
  return typeof baseline === 'string' ? baseline : (Object.keys(arms)[0] as string);
}
