import type { CallContext } from './call.ts';
import type { Finish, ToolCallPart } from './dialects/dialect.ts';
import { type Cause, failure, type Outcome, type Usage } from './outcome.ts';
import { ToolCalls } from './tool-calls.ts';

/** How long a stream may stay open after its finish reason, for the usage and the end marker to come. */
export const LINGER_MS = 1000;

/** What one attempt has received so far, and the one rule that turns it into an outcome. */
export class Reply {
  text = '';
  usage: Usage | undefined;
  finish: Finish | undefined;
  /** The stream's end marker has come: `[DONE]` or `message_stop`. */
  terminated = false;
  /** An error event has come. */
  error: Cause | undefined;
  private toolCalls: ToolCalls | undefined;

  constructor(private readonly context: CallContext) {}

  /** A transport that has `allText` at hand saves joining the pieces, which are copied when next read. */
  addText(text: string, chunks: number, at: number, allText = this.text + text): void {
    if (text === '') return;
    if (this.text === '') this.context.watchdog?.heardText();
    this.text = allText;
    this.context.observer.text?.(text, chunks, at);
  }

  addToolCalls(parts: ToolCallPart[], at: number): void {
    if (!this.toolCalls) {
      this.context.watchdog?.heardText();
      // The answer has begun, which a hedge must know, though there is no text to show.
      this.context.observer.text?.('', 0, at);
      this.toolCalls = new ToolCalls();
    }
    for (const part of parts) this.toolCalls.add(part);
  }

  /** Only a good finish reason makes an answer whole, and a connection lost after one takes nothing away. */
  outcome(acceptDone: boolean, interruption?: Cause, acceptEmpty = true): Outcome {
    const finish = this.finish ?? (acceptDone && this.terminated ? 'complete' : undefined);
    if (this.error || !finish)
      return failure(this.error ?? interruption ?? { type: 'unfinished' }, this.text);
    if (finish === 'filtered') return failure({ type: 'filtered' }, this.text);
    if (finish === 'failed') return failure({ type: 'unfinished' }, this.text);
    if (this.toolCalls?.hasAny) return this.withToolCalls(this.toolCalls, finish);
    if (!acceptEmpty && finish === 'complete' && this.text.trim() === '') return failure({ type: 'empty' });
    // Usage that came before a missing finish reason is only the opening count.
    return { kind: finish, text: this.text, usage: this.finish && this.usage };
  }

  /** Some servers cut a call at the token limit, and still give the finish reason of a whole one. */
  private withToolCalls(calls: ToolCalls, finish: 'complete' | 'truncated'): Outcome {
    const usage = this.finish && this.usage;
    const { maxTokens = Number.POSITIVE_INFINITY } = this.context.request;
    const { whole, isCut } = calls.end(finish === 'truncated', (usage?.outputTokens ?? 0) >= maxTokens);
    return { kind: isCut ? 'truncated' : finish, text: this.text, usage, toolCalls: whole };
  }
}
