import { Document, isCollection, type Node, visit } from "yaml";
import type { JsonObject } from "../../base/model/json.ts";
import type { Recording } from "./find_recordings.ts";

/** The recordings that a new suite is to read, by the label of their target. */
export type Sides = { baseline: Recording; candidate: Recording } | { agent: Recording };

const EARLIER = /before|base|old|prod|main|prev/i;
/** Any other tool is taken for a write, which is the guess that blocks. */
const READS = /^(get|list|search|find|read|lookup|fetch|query|calculate|think|view|show|describe)(?![a-z])/;

/** The two recordings with the most cases in common, or else the largest one. */
export function chooseSides(recordings: Recording[]): Sides {
  let sides: Sides = { agent: recordings.reduce((a, b) => b.calls.size > a.calls.size ? b : a) };
  let mostShared = 0;
  for (const [index, first] of recordings.entries()) {
    for (const second of recordings.slice(index + 1)) {
      const shared = sharedCases([first, second]).length;
      if (shared <= mostShared) continue;
      mostShared = shared;
      const isSwapped = EARLIER.test(second.file) && !EARLIER.test(first.file);
      sides = isSwapped ? { baseline: second, candidate: first } : { baseline: first, candidate: second };
    }
  }
  return sides;
}

/** The text of a suite that expects of each case what the earlier side did. */
export function traceSuite(project: string, sides: Sides): string {
  const recordings = Object.values(sides);
  const [earlier] = recordings;
  const names = new Set(recordings.flatMap(({ calls }) => [...calls.values()].flat(2)));
  const tools = [...names].sort().map((name) => ({ name, effect: READS.test(name) ? "read" : "write" }));
  // YAML writes a value that is used twice only once, which is wanted for the tools alone.
  const targetOf = ({ file, records }: Recording) => ({
    kind: "trace",
    file,
    records: structuredClone(records),
    tools,
  });
  const longest = [...earlier.calls.values()].flat().reduce((most, calls) => Math.max(most, calls.length), 1);
  const document = new Document({
    project,
    policy: "release.policy.yaml",
    targets: Object.fromEntries(Object.entries(sides).map(([label, side]) => [label, targetOf(side)])),
    defaults: { assertions: [{ type: "max_steps", step_type: "tool", value: 2 * longest }] },
    cases: earlier.records ? undefined : sharedCases(recordings).map((id) => caseOf(id, earlier)),
  }, { anchorPrefix: "tools" });
  document.commentBefore = " yaml-language-server: $schema=schemas/suite.schema.json";
  (document.getIn(["targets", Object.keys(sides)[0], "tools"]) as Node).commentBefore =
    " Each effect is a guess from the tool's name: correct it. A new call of a write blocks, and one of a read warns.";
  visit(document, {
    Map(key, node) {
      if (typeof key === "number" && !node.items.some(({ value }) => isCollection(value))) node.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

function sharedCases([first, ...others]: Recording[]): string[] {
  return [...first.calls.keys()].filter((id) => others.every(({ calls }) => calls.has(id)));
}

function caseOf(id: string, { calls }: Recording): JsonObject {
  return { id, assertions: [...new Set(calls.get(id)![0])].map((name) => ({ type: "tool_called", name })) };
}
