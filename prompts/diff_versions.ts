import { conversationIn } from "../base/model/conversation_in.ts";
import { tryJson } from "../base/model/json.ts";
import { withLineFeeds } from "../base/model/text.ts";
import { MissingPromptValueError } from "./errors.ts";
import { missingValues } from "./placeholders.ts";
import { renderBody } from "./template.ts";
import type { PromptSyntax, PromptVersion } from "./types.ts";
import { compareVariables, type VariableChange } from "./variable_change.ts";

/** What differs between two versions. */
export interface VersionDiff {
  /** The prompt's name. */
  name: string;
  /** The first version. */
  from: { version: number; digest: string };
  /** The second version. */
  to: { version: number; digest: string };
  /** The two bodies differ. */
  digest_changed: boolean;
  /** The texts were compared with values filled in. */
  rendered: boolean;
  /** The second version's syntax, if the first has the other one. */
  syntax?: PromptSyntax;
  /** `whitespace`: the same words in the same order. `reordered`: the same lines in another order. */
  change: "none" | "whitespace" | "reordered" | "content";
  /** The variables that came and went. */
  variables: VariableChange;
  /** The keys whose values differ. */
  metadata: { key: string; from: string | null; to: string | null }[];
  /** A unified diff. */
  lines: string[];
}

/** Finding the shortest diff is quadratic in its length. Past this, the whole text is shown as replaced. */
const MAX_EDITED_LINES = 2000;

/**
 * Compares two versions; with `values`, as the model would receive them.
 * ```ts
 * import assert from "node:assert/strict";
 * import { addVersion, openRegistry } from "@driftgate/driftgate";
 * const registry = openRegistry(Deno.makeTempDirSync());
 * const [from, to] = [await addVersion(registry, "greeting", "Hello."), await addVersion(registry, "greeting", "Hi.")];
 * assert.equal((await diffVersions(from.version, to.version)).change, "content");
 * ```
 */
export async function diffVersions(
  from: PromptVersion,
  to: PromptVersion,
  values?: Readonly<Record<string, unknown>>,
): Promise<VersionDiff> {
  const texts = values ? await renderAll([from, to], values) : [from.body, to.body];
  const chats = texts.map(asTranscript);
  // Two chats that differ only in how their JSON is laid out are shown as they are.
  const [before, after] = chats[0] === chats[1] ? texts : chats;
  const [old, next] = [from, to].map(({ metadata }) => new Map(Object.entries(metadata)));
  return {
    name: to.name,
    from: { version: from.version, digest: from.digest },
    to: { version: to.version, digest: to.digest },
    digest_changed: from.digest !== to.digest,
    rendered: values !== undefined,
    ...from.syntax !== to.syntax && { syntax: to.syntax ?? "placeholders" },
    change: kindOfChange(before, after),
    variables: compareVariables(from.variables, to.variables),
    metadata: [...new Set([...old.keys(), ...next.keys()])].sort()
      .map((key) => ({ key, from: old.get(key) ?? null, to: next.get(key) ?? null }))
      .filter((entry) => entry.from !== entry.to),
    lines: await unifiedLines(before, after),
  };
}

/** One error names the values that any of them lacks. */
async function renderAll(versions: PromptVersion[], values: Readonly<Record<string, unknown>>): Promise<string[]> {
  const missing: string[] = [];
  const note = (error: unknown): string => {
    if (!(error instanceof MissingPromptValueError)) throw error;
    missing.push(...error.missing);
    return "";
  };
  const texts = await Promise.all(versions.map((version) => renderBody(version, values).catch(note)));
  if (missing.length === 0) return texts.map(withLineFeeds);
  throw missingValues([...new Set(missing)], versions.flatMap(({ variables }) => variables), values);
}

/** In JSON, a message is one line however long it is. This gives it its own lines back. */
function asTranscript(text: string): string {
  const lines = conversationIn(tryJson(text))?.flatMap(({ role, content, ...rest }) => [
    `${role}:${Object.keys(rest).length > 0 ? ` ${JSON.stringify(rest)}` : ""}`,
    ...(typeof content === "string" ? content : JSON.stringify(content ?? null)).split("\n").map((line) => `  ${line}`),
  ]);
  return lines ? `${lines.join("\n")}\n` : text;
}

function kindOfChange(before: string, after: string): VersionDiff["change"] {
  const sameAfter = (simplify: (text: string) => string): boolean => simplify(before) === simplify(after);
  if (before === after) return "none";
  if (sameAfter((text) => text.trim().replace(/\s+/g, " "))) return "whitespace";
  return sameAfter((text) => linesOf(text).sort().join("\n")) ? "reordered" : "content";
}

async function unifiedLines(before: string, after: string): Promise<string[]> {
  const { structuredPatch } = await import("diff");
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITED_LINES });
  const [old, next] = [linesOf(before), linesOf(after)];
  const hunks = patch?.hunks ?? [{
    oldStart: 1,
    oldLines: old.length,
    newStart: 1,
    newLines: next.length,
    lines: [...old.map((line) => `-${line}`), ...next.map((line) => `+${line}`)],
  }];
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}
