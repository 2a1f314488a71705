import type { ToolCallPart } from './dialects/dialect.ts';
import type { ToolCall } from './outcome.ts';

/** Joins the parts of one answer's tool calls. */
export class ToolCalls {
  private readonly calls: ToolCall[] = [];
  private readonly byIndex = new Map<number, ToolCall>();

  get hasAny(): boolean {
    return this.calls.length > 0;
  }

  add({ index, id, name, arguments: json, isWhole }: ToolCallPart): void {
    let call = (isWhole && this.calls.find((each) => each.id === id)) || this.byIndex.get(index);
    // Some servers give every call the same index, so a new id with a name starts a new call too.
    if (!call || (id && name && call.name && id !== call.id)) {
      // Arguments with no call before them belong to a tool that the provider runs itself.
      if (!id && !name) return;
      call = { id: '', name: '', arguments: '' };
      this.calls.push(call);
      this.byIndex.set(index, call);
    }
    call.id ||= id ?? '';
    call.name ||= name ?? '';
    if (json) call.arguments = isWhole ? json : call.arguments + json;
  }

  /** A call with no arguments is whole, unless it is the last of an answer that ran out of tokens. */
  end(ranOut: boolean): { whole: ToolCall[]; isCut: boolean } {
    const last = this.calls.at(-1);
    const whole = this.calls
      .map((call) => (call.arguments || (ranOut && call === last) ? call : { ...call, arguments: '{}' }))
      .filter((call) => isJson(call.arguments));
    return { whole, isCut: whole.length < this.calls.length };
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
