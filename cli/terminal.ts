/** All that a command needs of the process around it. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  hasColour: boolean;
  /** There is none unless somebody is at a keyboard. */
  ask?(question: string): Promise<string>;
  onSignal(name: NodeJS.Signals, handle: () => void): void;
}

let current: Terminal | undefined;

/** The terminal of the command that is running. */
export function terminal(): Terminal {
  if (!current) throw new Error('No command is running.');
  return current;
}

export async function withTerminal<T>(given: Terminal, command: () => Promise<T>): Promise<T> {
  if (current) throw new Error('Commands run one at a time.');
  current = given;
  try {
    return await command();
  } finally {
    current = undefined;
  }
}
