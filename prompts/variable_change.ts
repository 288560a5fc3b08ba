import { quoted } from "./errors.ts";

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
