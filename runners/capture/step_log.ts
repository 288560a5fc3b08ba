import type { Step, Unknown } from "../../base/model/sample.ts";
import { readResult } from "../../traces/call_result.ts";
import { spellsCall } from "../../traces/tool_signs.ts";
import type { Completion, HistoryItem, SentPrompt, ToolCall, ToolResult } from "../providers/model_api.ts";

/**
 * Builds an agent's steps from its requests and their replies. A reply asks for calls, and a later request brings their
 * results, along with much that earlier requests have said already.
 */
export class StepLog {
  readonly steps: Step[] = [];
  /** The calls that have no result yet, by id. Ids can repeat or be empty. */
  #waiting = new Map<string, Step[]>();
  #knownIds = new Set<string>();
  /** The user's messages so far. */
  #heard: string[] = [];
  #turns = 0;
  /** Why a call may be missing. */
  #doubt?: string;

  addPrompt({ history, continues }: SentPrompt): void {
    const isFirst = this.#turns === 0;
    if (!isFirst) this.#addUnaskedCalls(history);
    for (const item of history) if ("call" in item) this.#knownIds.add(item.call.id ?? "");
    const results = history.flatMap((item) => "result" in item ? item.result : []);
    if (!isFirst && results.some(({ id = "" }) => id && !this.#knownIds.has(id))) {
      this.#doubt ??= "the agent sent the result of a call that no captured model asked for";
    }
    this.#addResults(this.#withIds(results));
    this.#addUserWords(history.flatMap((item) => "user" in item ? item.user : []), continues);
  }

  addReply(model: Step, completion: Completion): void {
    const { calls, results = [] } = completion;
    this.steps.push(model);
    this.#doubt ??= doubtAbout(completion);
    const ranAtService = new Set(results.map(({ id }) => id));
    // A call that had to be approved is named again when the service runs it.
    const asked = calls.filter(({ id }) => !(id && ranAtService.has(id) && this.#waiting.has(id)));
    for (const { id = "" } of asked) this.#waiting.delete(id);
    const turn = ++this.#turns;
    for (const call of asked) this.#addCall(call, call.id && ranAtService.has(call.id) ? ++this.#turns : turn);
    this.#addResults(results);
  }

  unknown(): Unknown {
    const unknown: Unknown = {};
    if (this.#doubt) unknown.calls = this.#doubt;
    const unanswered = this.steps.find(lacksResult);
    if (unanswered) unknown.results = `no result of "${unanswered.name}" passed through the proxy`;
    return unknown;
  }

  #addCall({ id = "", name, input }: ToolCall, turn: number): void {
    const step: Step = { type: "tool", name, input, turn };
    this.steps.push(step);
    this.#knownIds.add(id);
    if (!this.#waiting.get(id)?.push(step)) this.#waiting.set(id, [step]);
  }

  /**
   * A call that appears in a request with an id that no reply gave is a waiting one, renamed by the agent, or one that
   * the agent made unasked. Those before the user's last message are examples or an earlier conversation.
   */
  #addUnaskedCalls(history: HistoryItem[]): void {
    for (const item of history.slice(history.findLastIndex((item) => "user" in item) + 1)) {
      if (!("call" in item) || !item.call.id || this.#knownIds.has(item.call.id)) continue;
      const { id, name } = item.call;
      const renamed = [...this.#waiting].find(([, steps]) => steps[0].name === name);
      if (!renamed) {
        this.#addCall(item.call, ++this.#turns);
        continue;
      }
      const [oldId, steps] = renamed;
      this.#waiting.set(id, steps.splice(0, 1));
      if (steps.length === 0) this.#waiting.delete(oldId);
    }
  }

  /** The last results that name a tool in place of an id are those of its waiting calls. Earlier ones are old. */
  #withIds(results: ToolResult[]): ToolResult[] {
    const waiting = Map.groupBy(this.#waiting, ([, steps]) => steps[0].name);
    return results.toReversed().flatMap((result) => {
      if (result.name === undefined) return result;
      const [id] = waiting.get(result.name)?.pop() ?? [];
      return id === undefined ? [] : { ...result, id };
    }).reverse();
  }

  /** Each request repeats the older results, so the newest of an id are the answers. */
  #addResults(results: ToolResult[]): void {
    for (const [id, all] of Map.groupBy(results, (result) => result.id ?? "")) {
      const steps = this.#waiting.get(id);
      if (!steps) continue;
      this.#waiting.delete(id);
      for (const [index, { output, status }] of all.slice(-steps.length).entries()) {
        Object.assign(steps[index], readResult(output, status));
      }
    }
  }

  /** The person speaks in the first conversation only. Any other was written by the agent's code, or by a model. */
  #addUserWords(messages: string[], continues: boolean): void {
    if (this.#waiting.size > 0) return;
    const said = continues ? [...this.#heard, ...messages] : messages;
    if (!this.#heard.every((text, index) => text === said[index])) return;
    for (const input of said.slice(this.#heard.length)) this.steps.push({ type: "user", input });
    this.#heard = said;
  }
}

function doubtAbout({ text, calls, finish_reason = "" }: Completion): string | undefined {
  if (calls.some(({ name }) => !name)) return "a tool call has no name";
  if (calls.length > 0) return undefined;
  if (/^(tool|function)_(calls?|use)$/.test(finish_reason)) return "a model stopped to call tools, and named none";
  return spellsCall(text) ? "a model wrote a tool call as text" : undefined;
}

/** A tool of the service's own may say how it ended and nothing more, and that is all that the agent saw too. */
export function lacksResult({ type, status }: Step): boolean {
  return type === "tool" && status === undefined;
}
