/** What a rule walks, its CEL, and the Rego body that finds the same failures. */
export type Rule = [each: string, require: string, rego: string];

/** Twenty rules over each list of the change document. */
export const RULES: Rule[] = [
  ["cases", 'case.status != "regressed"', 'x.status == "regressed"'],
  ["cases", 'case.status != "errored"', 'x.status == "errored"'],
  ["cases", 'case.status != "removed"', 'x.status == "removed"'],
  ["cases", "!case.redefined", "x.redefined"],
  ["cases", "size(case.dropped) == 0", "count(x.dropped) > 0"],
  ["cases", "case.candidate.errors == 0", "x.candidate.errors != 0"],
  ["cases", "case.candidate.tokens <= 1108", "x.candidate.tokens > 1108"],
  [
    "cases",
    "case.candidate.cost_usd <= case.baseline.cost_usd * 1.2",
    "x.candidate.cost_usd > x.baseline.cost_usd * 1.2",
  ],
  ["cases", '"verify_identity" in case.candidate.tools', 'not "verify_identity" in x.candidate.tools'],
  [
    "cases",
    'case.metadata.locale != "fr" || case.status == "passing"',
    'x.metadata.locale == "fr"; x.status != "passing"',
  ],
  ["slices", "slice.delta >= -0.005", "x.delta < -0.005"],
  ["slices", "slice.candidate.pass_rate >= 0.95", "x.candidate.pass_rate < 0.95"],
  ["slices", "slice.p_adjusted >= 0.05", "x.p_adjusted < 0.05"],
  ["tools", 'tool.effect != "write" || tool.status != "added"', 'x.effect == "write"; x.status == "added"'],
  ["tools", "tool.declared", "not x.declared"],
  ["tools", "tool.candidate_calls <= tool.baseline_calls * 2", "x.candidate_calls > x.baseline_calls * 2"],
  ["calls", 'call.tool != "issue_refund" || call.args.amount <= 405', 'x.tool == "issue_refund"; x.args.amount > 405'],
  [
    "calls",
    'call.tool != "issue_refund" || "verify_identity" in call.earlier',
    'x.tool == "issue_refund"; not "verify_identity" in x.earlier',
  ],
  ["drifts", 'drift.effect != "write"', 'x.effect == "write"'],
  ["violations", "!violation.is_new", "x.is_new"],
];

export function policyOf(rules: Rule[]): string {
  const written = rules.map(([each, require], i) =>
    `  - id: rule-${i}\n    each: ${each}\n    require: '${require}'\n`
  );
  return `version: 1\nextends: []\nrules:\n${written.join("")}`;
}

/** Each message is the rule's id and the finding's subject. */
export function regoOf(rules: Rule[], helpers = ""): string {
  const written = rules.map(([each, , body], i) => {
    const subject = { cases: "x.id", slices: "x.id", tools: "x.name" }[each] ?? 'concat("/", [x.case_id, x.tool])';
    return `deny contains msg if { some x in input.${each}; ${body}; msg := sprintf("rule-${i} %s", [${subject}]) }\n`;
  });
  return `package main\n${helpers}${written.join("")}`;
}
