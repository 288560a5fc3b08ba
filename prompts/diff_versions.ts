import { withLineFeeds } from "../base/model/text.ts";
import { quoted } from "./errors.ts";
import { fillPlaceholders } from "./placeholders.ts";
import type { PromptVersion } from "./types.ts";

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
  /** `whitespace`: the same words in the same order. `reordered`: the same lines in another order. */
  change: "none" | "whitespace" | "reordered" | "content";
  /** The placeholders that came and went. */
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
  // Both at once, so that one error names every missing value.
  if (values) fillPlaceholders(`${from.body}\n${to.body}`, values);
  const [before, after] = [from, to].map(({ body }) => values ? withLineFeeds(fillPlaceholders(body, values)) : body);
  const [old, next] = [from, to].map(({ metadata }) => new Map(Object.entries(metadata)));
  return {
    name: to.name,
    from: { version: from.version, digest: from.digest },
    to: { version: to.version, digest: to.digest },
    digest_changed: from.digest !== to.digest,
    rendered: values !== undefined,
    change: kindOfChange(before, after),
    variables: compareVariables(from.variables, to.variables),
    metadata: [...new Set([...old.keys(), ...next.keys()])].sort()
      .map((key) => ({ key, from: old.get(key) ?? null, to: next.get(key) ?? null }))
      .filter((entry) => entry.from !== entry.to),
    lines: await unifiedLines(before, after),
  };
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

/** How the variables of one version differ from those of another. */
export interface VariableChange {
  /** Only the second version has them. */
  added: string[];
  /** Only the first version has them. */
  removed: string[];
}

export function compareVariables(before: string[], after: string[]): VariableChange {
  const [old, next] = [new Set(before), new Set(after)];
  return { added: [...next.difference(old)], removed: [...old.difference(next)] };
}

/** Like `adds "plan" and removes "tier"`; empty when nothing differs. */
export function describeVariables({ added, removed }: VariableChange): string {
  const parts = [added.length > 0 && `adds ${quoted(added)}`, removed.length > 0 && `removes ${quoted(removed)}`];
  return parts.filter(Boolean).join(" and ");
}
