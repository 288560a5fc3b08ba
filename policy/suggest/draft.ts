import type { JsonObject } from "../../base/model/json.ts";

/** A rule that the passing samples all keep, with what its tests need. */
export interface DraftRule {
  rule: { id: string; description: string; each: string; when?: string; require: string; message?: string };
  /** The parameters that it reads. */
  params?: JsonObject;
  /** How many samples it applied to. */
  support: number;
  /** What the samples showed, where the rule does not say it. */
  remark?: string;
  /** Parts of change documents that it accepts and refuses. They hold made-up values, since real ones are private. */
  keeps: JsonObject;
  breaks: JsonObject;
}

/** One sample is too little for a habit, unless the habit ties a write to the very thing that was looked up. */
export const MIN_SUPPORT = 2;

/** CEL for "`field` is one of these texts". */
export function isOneOf(field: string, texts: string[]): string {
  const quoted = texts.map((text) => JSON.stringify(text));
  return quoted.length === 1 ? `${field} == ${quoted[0]}` : `${field} in [${quoted.join(", ")}]`;
}
