import { mostTurns } from "../base/model/conversation.ts";
import type { Json } from "../base/model/json.ts";
import { codeOfTarget, reads } from "./exam/variable_use.ts";
import type { Part } from "./part.ts";
import type { Problems } from "./problems.ts";
import type { Case, Suite } from "./types.ts";

/** Finds what looks like a conversation, and would not reach a target as one. `written` is the suite's "targets". */
export function checkTurnsAreHeard({ targets, cases }: Suite, written: Part, problems: Problems): void {
  const locate = problems.columns.get("turns");
  const isMute = ({ input, conversation, variables }: Case): boolean =>
    input === undefined && !conversation && isWords(variables.turns);
  const live = targets.filter(({ kind }) => kind !== "trace");
  if (locate && live.length > 0 && cases.some(isMute) && !live.some((one) => reads(codeOfTarget(one), "turns"))) {
    const help = 'write it like [{"input": "Hi"}, {"input": "Yes"}], or name it "variables.turns" to keep a variable';
    problems.add(locate(), 'no item of "turns" has an "input", so nothing would be said', help);
  }
  problems.throwAny();

  for (const target of targets) {
    if (target.kind !== "http" || (target.body === undefined && target.method !== "GET")) continue;
    const talks = cases.some((one) => mostTurns(one.conversation) > 1 && (one.targets?.includes(target.label) ?? true));
    if (!talks || /\b(messages|conversation_id|_conversation)\b/.test(codeOfTarget(target))) continue;
    problems.warnings.push({
      ...written.get(target.label).locate("key"),
      message: `The target "${target.label}" is sent each turn of a conversation with nothing of the earlier ones`,
      help: 'put "{{messages}}" or "{{conversation_id}}" in its request',
    });
  }
}

/** A list, or text that is no count. */
function isWords(turns: Json | undefined): boolean {
  return Array.isArray(turns) || (typeof turns === "string" && /\p{L}/u.test(turns));
}
