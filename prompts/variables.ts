import { quoted } from "./errors.ts";

/** How the variables of one version differ from those of another. */
export interface VariableChange {
  added: string[];
  removed: string[];
}

export function compareVariables(before: string[], after: string[]): VariableChange {
  const [old, next] = [new Set(before), new Set(after)];
  return { added: [...next.difference(old)], removed: [...old.difference(next)] };
}

/** Like `adds "plan" and removes "tier"`; empty when nothing differs. */
export function describeVariables({ added, removed }: VariableChange): string {
  return [added.length && `adds ${quoted(added)}`, removed.length && `removes ${quoted(removed)}`].filter(Boolean).join(
    " and ",
  );
}
