import { messageOf } from "../../base/model/errors.ts";
import { suggest } from "../../base/model/nearest.ts";
import type { Stub, Stubs } from "../../base/model/stubs.ts";
import type { Part } from "../part.ts";
import type { Problems } from "../problems.ts";
import type { Suite, Target } from "../types.ts";
import { compileWhen, realServerOf, usesStubs } from "./stubs.ts";

/** Each case, dataset or `defaults` that has `stubs`, with the labels of the targets that run its cases. */
export type StubHolders = Map<Part, Set<string>>;

/** Finds the stubs that could answer no call. It returns those that only a real server can tell about. */
export async function checkStubs(
  holders: StubHolders,
  targets: Target[],
  problems: Problems,
): Promise<Suite["undeclared_stubs"]> {
  const declared = new Set(targets.flatMap(({ tools = [] }) => tools.map(({ name }) => name)));
  const undeclared: NonNullable<Suite["undeclared_stubs"]> = new Map();
  const conditions = new Set<string>();
  for (const [holder, labels] of holders) {
    const stubs = holder.get("stubs");
    const sitters = targets.filter(({ label }) => labels.has(label));
    if (!checkSitters(stubs, sitters, problems)) continue;
    const hasRealServer = sitters.some(realServerOf);
    for (const tool of Object.keys(stubs.value as Stubs)) {
      const entries = stubs.get(tool);
      checkEntries(entries, problems);
      for (const entry of entries.items()) await checkCondition(entry.get("when"), conditions, problems);
      if (declared.has(tool) || undeclared.has(tool)) continue;
      if (hasRealServer) undeclared.set(tool, entries.locate("key"));
      else {
        const help = declared.size > 0 ? suggest(tool, declared) : 'declare it under the target\'s "tools"';
        problems.add(entries.locate("key"), `there is a stub for "${tool}", and no target declares that tool`, help);
      }
    }
  }
  return undeclared;
}

/** A recording calls nothing, so it may share a case with a target that does use the stubs. */
function checkSitters(stubs: Part, sitters: Target[], problems: Problems): boolean {
  const live = sitters.filter(({ kind }) => kind !== "trace");
  const unable = live.find((target) => !usesStubs(target));
  if (live.length === 0) {
    problems.add(stubs.locate("key"), "no target would use these stubs", "a trace target calls no tool: remove them");
  } else if (unable) {
    const remedy = unable.kind === "http"
      ? "stub them inside the service"
      : 'give it "mcp: true" and have it take its tools from DRIFTGATE_MCP_URL';
    problems.add(
      stubs.locate("key"),
      `the target "${unable.label}" cannot use stubs, so its own tools would really fire`,
      `${remedy}, or keep these cases from it with "targets"`,
    );
  }
  return live.length > 0 && !unable;
}

function checkEntries(list: Part, problems: Problems): void {
  let takesAll = false;
  for (const entry of list.items()) {
    const { when, times, result, error } = entry.value as Stub;
    if ((result === undefined) === (error === undefined)) {
      const has = result === undefined ? 'neither "result" nor "error"' : 'both "result" and "error"';
      problems.add(entry.locate(), `this stub has ${has}`, "give it one of the two");
    }
    if (takesAll) {
      const help = 'give the earlier one "when" or "times", or put it last';
      problems.add(entry.locate(), "this stub is never used, since an earlier one answers every call", help);
    }
    takesAll ||= when === undefined && times === undefined;
  }
}

async function checkCondition(when: Part, checked: Set<string>, problems: Problems): Promise<void> {
  if (typeof when.value !== "string" || checked.has(when.value)) return;
  checked.add(when.value);
  await compileWhen(when.value).catch((error) => {
    const help = 'write it in CEL over "args", like args.order == "A17"';
    problems.add(when.locate(), `this "when" does not compile: ${messageOf(error).split("\n")[0]}`, help);
  });
}
