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

  /**
   * Some servers close the JSON of a call that they cut. So the last is not trusted in an answer that is
   * `truncated`, nor, if it has no arguments, in one that has used up its tokens.
   */
  end(truncated: boolean, ranOut: boolean): { whole: ToolCall[]; isCut: boolean } {
    const calls = this.calls.map((call) => ({ ...call, arguments: call.arguments || '{}' }));
    if (truncated || (ranOut && calls.at(-1)?.arguments === '{}')) calls.pop();
    const whole = calls.filter((call) => isJson(call.arguments));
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
