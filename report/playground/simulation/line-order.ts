/** Puts a scenario's errors in the order of the editor's lines. A message of any other form stays as it is. */
export function inLineOrder(message: string): string {
  const errors = message.split('\n').map((text) => ({ text, line: Number(/\.yaml:(\d+):/.exec(text)?.[1]) }));
  if (errors.some(({ line }) => Number.isNaN(line))) return message;
  return errors
    .sort((a, b) => a.line - b.line)
    .map(({ text }) => text)
    .join('\n');
}
