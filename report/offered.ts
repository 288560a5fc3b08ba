import type { Change, ToolChange } from "../change/types.ts";

/** What an agent told its models differently, as pairs of a subject and what became of it. It quotes no text. */
export function offeredChanges({ changed, candidate, tools }: Change): [subject: string, change: string][] {
  const ofTools = tools.map((tool): [string, string] => [tool.name, describe(tool)]).filter(([, change]) => change);
  // That a prompt target's prompt changed is no news.
  const hasNewPrompt = changed.includes("prompt") && candidate.kind !== "prompt";
  return hasNewPrompt ? [["the prompt", "changed"], ...ofTools] : ofTools;
}

function describe({ offered, baseline_offered, description_changed, schema_changed }: ToolChange): string {
  if (offered === true && baseline_offered === false) return "newly offered";
  if (offered === false && baseline_offered === true) return "no longer offered";
  const parts = [description_changed && "description", schema_changed && "schema"].filter(Boolean);
  return parts.length > 0 ? `${parts.join(" and ")} changed` : "";
}
