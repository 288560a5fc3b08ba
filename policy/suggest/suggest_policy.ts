import { dump } from "js-yaml";
import { InputError } from "../../base/model/errors.ts";
import type { Run } from "../../base/model/run.ts";
import { count, printable } from "../../base/model/text.ts";
import { boundRules, originRules } from "./argument_rules.ts";
import { capRules, duplicateRules, knownToolRules } from "./call_rules.ts";
import type { DraftRule } from "./draft.ts";
import { type Observations, observe } from "./observations.ts";
import { orderRules } from "./order_rules.ts";

const DRAFTERS = [knownToolRules, orderRules, originRules, boundRules, duplicateRules, capRules];

/** A drafted policy and its tests, as YAML. */
export interface Suggestion {
  policy: string;
  tests: string;
  /** How many passing samples it was drafted from. */
  samples: number;
  /** Each rule, and how many of those samples it applied to. */
  rules: { id: string; support: number }[];
}

/** Drafts rules from what the passing samples of these runs always do. The tests find the policy at `policyFile`. */
export function suggestPolicy(runs: Run[], policyFile: string): Suggestion {
  const refuse = (reason: string, help: string) =>
    new InputError({ message: `Cannot suggest a policy: ${reason}`, help });
  const redacted = runs.find(({ header }) => header.redacted);
  if (redacted) throw refuse(`run "${redacted.header.id}" is redacted`, "name a run that has its arguments");
  if (!runs.some(({ outcomes }) => outcomes.some(({ passed }) => passed))) {
    throw refuse("no sample passed", "name a run in which the agent behaves well");
  }
  const seen = observe(runs);
  if (seen.calls.length === 0) {
    throw refuse("no passing sample recorded a tool call", 'have the target print "trace", or set "capture" on it');
  }
  const drafts = withDistinctIds(DRAFTERS.flatMap((drafter) => drafter(seen)));
  return {
    policy: policyText(drafts, seen),
    tests: testsText(drafts, policyFile),
    samples: seen.samples,
    rules: drafts.map(({ rule, support }) => ({ id: rule.id, support })),
  };
}

function withDistinctIds(drafts: DraftRule[]): DraftRule[] {
  const uses = new Map<string, number>();
  return drafts.map((draft) => {
    const { id } = draft.rule;
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    return use === 1 ? draft : { ...draft, rule: { ...draft.rule, id: `${id}-${use}` } };
  });
}

function policyText(drafts: DraftRule[], { samples, guessedWrites }: Observations): string {
  const heading = [
    `Drafted from ${count(samples, "passing sample")}. These rules are what the agent always did, which may not be`,
    "what it must do: read each, and delete those that are only habit. The built-in rules apply too.",
  ];
  if (guessedWrites.length > 0) {
    heading.push('These tools declare no "effect", and are taken for writes by their names:');
    heading.push(...guessedWrites.map((tool) => `  ${tool}`));
  }
  const rules = drafts.map(({ rule, support, remark }) => {
    const evidence = `Supported by ${count(support, "sample")}, and broken by none.`;
    return (comment(remark ? [evidence, remark] : [evidence]) + yaml([rule])).replace(/^(?=.)/gm, "  ");
  });
  const params = Object.assign({}, ...drafts.map((draft) => draft.params));
  return `${comment(heading)}${yaml({ version: 1, params })}rules:\n${rules.join("\n")}`;
}

function testsText(drafts: DraftRule[], policy: string): string {
  const tests = drafts.flatMap(({ rule: { id }, keeps, breaks }) => [
    { name: `${id} accepts what the samples did`, change: keeps, expect: { rules: { [id]: "passed" } } },
    { name: `${id} blocks a departure`, change: breaks, expect: { verdict: "block", rules: { [id]: "failed" } } },
  ]);
  return yaml({ policy, tests }, 5);
}

function comment(lines: string[]): string {
  return lines.map((line) => `# ${printable(line).replaceAll("\n", " ").trimEnd()}\n`).join("");
}

/** What nests deeper than `flowLevel` is written on one line. */
function yaml(value: object, flowLevel = -1): string {
  return dump(JSON.parse(JSON.stringify(value)), { lineWidth: 110, flowLevel });
}
