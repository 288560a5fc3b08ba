import { resolve } from "node:path";
import * as v from "valibot";
import { readText } from "../../base/host/files.ts";
import { scriptFile } from "../../base/lang/script.ts";
import { anyMapping, filledText } from "../../base/lang/value_shapes.ts";
import { withLineFeeds } from "../../base/model/text.ts";
import { type AssertionKind, defineKind } from "../kind.ts";

export const cel: AssertionKind = defineKind({
  fields: { value: filledText },
  compile: async ({ value }) => (await import("../cel_checker.ts")).celChecker(value),
});

/** `javascript` and `python`. */
export function script(language: "javascript" | "python"): AssertionKind {
  return defineKind({
    fields: { value: filledText, threshold: v.optional(v.number()), config: v.optional(anyMapping) },
    content: (spec, dir) => ({ ...spec, value: codeOf(spec.value, dir) }),
    compile: async (spec, dir) => (await import("../script_checker.ts")).scriptChecker(language, spec, dir),
  });
}

/** What identifies a script: its text, wherever it is kept and however its lines end. */
export function codeOf(code: string, dir: string): string {
  const file = scriptFile(code);
  if (!file) return code.trim();
  return `${file.name ?? ""}:${withLineFeeds(readText(resolve(dir, file.path), "script"))}`;
}
