import type { ToolDeclaration } from "../base/model/target_info.ts";
import type { Change, ToolChange } from "../change/types.ts";
import type { Decision } from "../policy/types.ts";

type Effect = ToolChange["effect"];

/** The effect of each tool that a base commit declares. */
export type TrustedEffects = Map<string, Effect>;

/** Where targets disagree, `read` loses, so that renaming a target cannot pick the laxer declaration. */
export function trustedEffects(declarations: ToolDeclaration[]): TrustedEffects {
  const effects: TrustedEffects = new Map();
  for (const { name, effect = "unknown" } of declarations) {
    const known = effects.get(name) ?? "unknown";
    if (known === "unknown" || (known === "read" && effect !== "unknown")) effects.set(name, effect);
  }
  return effects;
}

/**
 * The change with its tools as the base commit declares them. A tool that only the change declares is undeclared. It
 * has the `assumed` effect if it is newly called, and otherwise the one that the change claims, unless that is `read`.
 */
export function withTrustedEffects(change: Change, trusted: TrustedEffects, assumed?: Effect): Change {
  const effects = new Map(change.tools.map(({ name, effect, status }): [string, Effect] => {
    const claimed = status === "added" ? assumed ?? effect : effect === "read" ? "unknown" : effect;
    return [name, trusted.get(name) ?? claimed];
  }));
  const relabel = <T extends { tool: string }>(item: T): T => ({
    ...item,
    effect: effects.get(item.tool) ?? "unknown",
  });
  return {
    ...change,
    tools: change.tools.map((tool) => ({ ...tool, effect: effects.get(tool.name)!, declared: trusted.has(tool.name) })),
    calls: change.calls.map(relabel),
    arguments: change.arguments?.map(relabel),
    baseline_calls: change.baseline_calls?.map(relabel),
    baseline_arguments: change.baseline_arguments?.map(relabel),
    drifts: change.drifts.map(relabel),
  };
}

/**
 * Nobody has vouched for a newly called tool that the commit does not declare, and the change's word could take it past
 * a rule about writes. So it is also judged as `write` and as `external`, and the worst verdict stands.
 */
export function judgeUnvouched(change: Change, trusted: TrustedEffects, judge: (change: Change) => Decision): Decision {
  const unvouched = change.tools.filter(({ name, status }) => status === "added" && !trusted.has(name));
  let worst = judge(withTrustedEffects(change, trusted));
  for (const assumed of ["write", "external"] as const) {
    if (unvouched.length === 0 || worst.verdict === "block") break;
    const decision = judge(withTrustedEffects(change, trusted, assumed));
    if (decision.verdict === "pass") continue;
    noteAssumption(decision, new Set(unvouched.map(({ name }) => name)), assumed);
    worst = decision;
  }
  return worst;
}

function noteAssumption({ findings }: Decision, tools: Set<string>, assumed: Effect): void {
  const note = ` (the policy's commit does not declare this tool, so it counts as "${assumed}")`;
  for (const finding of findings) {
    const tool = finding.subject.slice(finding.case_id === undefined ? 0 : finding.case_id.length + 1);
    if (finding.level !== "block" || !tools.has(tool)) continue;
    finding.message += note;
    if (finding.public_message) finding.public_message += note;
  }
}
