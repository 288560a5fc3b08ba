import { asText, canonicalJson, isObject, type Json, tryJson } from "../base/model/json.ts";
import type { Step } from "../base/model/sample.ts";
import type { Stub, Stubs } from "../base/model/stubs.ts";

type Argument = [name: string, value: string | number];

/** CEL takes none of these after a dot. */
const RESERVED = `as break const continue else false for function if import in let loop namespace null package return
  true var void while`.split(/\s+/);

/**
 * Stubs that answer as the tools did in these steps. A call is known by the arguments that the agent took from the
 * conversation, like an order's id. Those that it made up, like a summary or a time, differ from run to run.
 */
export function recordedStubs(steps: Step[]): Stubs {
  const taken = takenArguments(steps);
  const byTool = Map.groupBy(steps.filter(isAnswered), ({ name }) => name!);
  return Object.fromEntries(Array.from(byTool, ([tool, calls]) => [tool, entriesFor(calls, taken)]));
}

/** Whether the step is a tool call whose result was recorded. */
export function isAnswered({ type, name, output, status = "ok" }: Step): boolean {
  return type === "tool" && Boolean(name) && (output !== undefined || status !== "ok");
}

function entriesFor(calls: Step[], taken: Set<string>): Stub[] {
  const knownBy = (call: Step): Argument[] => argumentsOf(call).filter((one) => taken.has(canonicalJson(one)));
  const isAlwaysGiven = (name: string): boolean => calls.every(({ input }) => isObject(input) && name in input);
  const alike = [...Map.groupBy(calls, (call) => canonicalJson(Object.fromEntries(knownBy(call)))).values()];
  // The first entry that matches answers, so the narrower ones go first.
  return alike.sort(([a], [b]) => knownBy(b).length - knownBy(a).length).flatMap((same) => {
    const when = knownBy(same[0]).map((one) => conditionOn(one, isAlwaysGiven(one[0]))).join(" && ");
    return inOrder(same.map(answerOf)).map((entry) => when ? { when, ...entry } : entry);
  });
}

/** Each answer as often as it was given in a row, and the last for good. */
function inOrder(answers: Stub[]): Stub[] {
  const rows: { answer: Stub; times: number }[] = [];
  for (const answer of answers) {
    if (canonicalJson(rows.at(-1)?.answer) === canonicalJson(answer)) rows.at(-1)!.times++;
    else rows.push({ answer, times: 1 });
  }
  return rows.map(({ answer, times }, index) => index < rows.length - 1 ? { times, ...answer } : answer);
}

function answerOf({ output = "", status = "ok" }: Step): Stub {
  if (status === "ok") return { result: asMapping(output) ?? output };
  return { error: asText(output).trim() || (status === "rejected" ? "The call was rejected" : "The call failed") };
}

/** An MCP client may read a result as structured content, which only a mapping has. Its text must stay the same. */
function asMapping(output: Json): Json | undefined {
  const value = typeof output === "string" ? tryJson(output) : undefined;
  return isObject(value) && asText(value) === output ? value : undefined;
}

/** The arguments whose value the user, or a tool's result, had said before a call used it. */
function takenArguments(steps: Step[]): Set<string> {
  const taken = new Set<string>();
  const heard: string[] = [];
  for (const step of steps) {
    for (const one of step.type === "tool" ? argumentsOf(step) : []) {
      const word = new RegExp(`(?<![\\p{L}\\d_-])${RegExp.escape(String(one[1]))}(?![\\p{L}\\d_-])`, "u");
      if (heard.some((text) => word.test(text))) taken.add(canonicalJson(one));
    }
    if (step.type === "user") heard.push(asText(step.input ?? ""));
    if (step.type === "tool") heard.push(asText(step.output ?? ""));
  }
  return taken;
}

/** Those that may name something: single words and whole numbers. */
function argumentsOf({ input }: Step): Argument[] {
  const isName = (value: Json): boolean =>
    typeof value === "string" ? /^\S{1,200}$/.test(value) && value.isWellFormed() : Number.isSafeInteger(value);
  return Object.entries(isObject(input) ? input : {}).filter(([, value]) => isName(value)) as Argument[];
}

function conditionOn([name, value]: Argument, isAlwaysGiven: boolean): string {
  const isPlain = /^[a-z_]\w*$/i.test(name) && !RESERVED.includes(name);
  const equals = `${isPlain ? `args.${name}` : `args[${JSON.stringify(name)}]`} == ${JSON.stringify(value)}`;
  return isAlwaysGiven ? equals : `${JSON.stringify(name)} in args && ${equals}`;
}
