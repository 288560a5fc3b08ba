import type { ToolDeclaration } from "../base/model/target_info.ts";
import type { Change, ToolChange } from "../change/types.ts";
import type { Decision, Policy } from "../policy/types.ts";

type Effect = ToolChange["effect"];

const SEVERITY = { pass: 0, inconclusive: 1, block: 2 };

/**
 * Judges with the effects that a trusted commit declares (by target label), and not those that the change claims.
 * Nobody has vouched for a newly called tool that the commit does not declare. To call it `unknown` would take it past
 * a rule about writes, so it is judged both as `write` and as `external`, and the worse verdict stands.
 */
export function judgeWithEffects(
  policy: Policy,
  declarations: Record<string, ToolDeclaration[]>,
  change: Change,
  now: Date,
): Decision {
  const trusted = trustedEffects(declarations, change.candidate.target);
  const unvouched = change.tools.filter(({ name, status }) => status === "added" && !trusted.has(name));
  const names = new Set(unvouched.map(({ name }) => name));

  function judgeAs(assumed: Effect): Decision {
    const effectOf = (name: string): Effect => trusted.get(name) ?? (names.has(name) ? assumed : "unknown");
    const relabel = <T extends { tool: string }>(item: T): T => ({ ...item, effect: effectOf(item.tool) });
    const decision = policy.judge({
      ...change,
      tools: change.tools.map((tool) => ({ ...tool, effect: effectOf(tool.name), declared: trusted.has(tool.name) })),
      calls: change.calls.map(relabel),
      drifts: change.drifts.map(relabel),
    }, now);
    const aboutEffects = decision.rules.filter(({ when, require }) => /\beffect\b/.test(`${when} ${require}`));
    const ids = new Set(aboutEffects.map(({ id }) => id));
    const note = ` (the policy's commit does not declare this tool, so it counts as "${assumed}")`;
    for (const finding of decision.findings) {
      const tool = finding.subject.slice(finding.case_id === undefined ? 0 : finding.case_id.length + 1);
      if (!ids.has(finding.rule) || !names.has(tool)) continue;
      finding.message += note;
      if (finding.public_message) finding.public_message += note;
    }
    return decision;
  }

  const first = judgeAs("write");
  if (names.size === 0 || first.verdict === "block") return first;
  const second = judgeAs("external");
  return SEVERITY[second.verdict] > SEVERITY[first.verdict] ? second : first;
}

/** Where targets disagree, `read` loses, so that renaming a target cannot pick the laxer declaration. */
function trustedEffects(declarations: Record<string, ToolDeclaration[]>, target: string): Map<string, Effect> {
  const effects = new Map<string, Effect>();
  const own = Object.hasOwn(declarations, target) ? declarations[target] : [];
  for (const { name, effect } of [...own, ...Object.values(declarations).flat()]) {
    const known = effects.get(name);
    if (!known || (effect && (known === "unknown" || known === "read"))) effects.set(name, effect ?? "unknown");
  }
  return effects;
}
