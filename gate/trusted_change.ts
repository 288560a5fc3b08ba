import { InputError } from "../base/model/errors.ts";
import { ignoredArguments } from "../base/model/target_info.ts";
import { regroup } from "../change/groups.ts";
import type { Change, ViolationChange } from "../change/types.ts";
import { compileContract, type Contract } from "../runners/tool_contract.ts";
import type { GateSettings } from "../suite/gate_settings.ts";

// Runs and saved documents are made under the change's own suite. These hold them to the trusted commit's.

/** A saved document in the commit's slices. Drift that it left out cannot be found again, so such a one is refused. */
export function withTrustedSlices(change: Change, { slices, ignore_args, tools = {} }: GateSettings): Change {
  const allowed = ignoredArguments(ignore_args, Object.values(tools).flat());
  const extra = change.candidate.ignored_args?.find((path) => !allowed.includes(path));
  if (extra === undefined) return regroup(change, slices);
  throw new InputError({
    message: `Cannot judge the change document: it ignores the argument "${extra}", and the policy's commit does not`,
    help: 'make it again with --policy-ref, as in "driftgate diff A B --policy-ref REF -o decision.json"',
  });
}

/** Gives a change the calls that break the commit's `args_schema`, which a loosened one in the change would hide. */
export async function openTrustedContract({ tools = {} }: GateSettings): Promise<(change: Change) => Change> {
  const contracts = new Map<string, Contract>();
  for (const [label, declared] of Object.entries(tools)) {
    if (declared.some(({ args_schema }) => args_schema)) contracts.set(label, await compileContract(label, declared));
  }
  return (change) => {
    // A target that the commit does not know may be any of its targets, renamed.
    const { target } = change.candidate;
    const applying = [...contracts].filter(([label]) => label === target || !Object.hasOwn(tools, target));
    const missed = applying.flatMap(([, contract]) => unlistedViolations(change, contract));
    return missed.length === 0 ? change : { ...change, violations: [...change.violations, ...missed] };
  };
}

function unlistedViolations({ calls, violations }: Change, contract: Contract): ViolationChange[] {
  const keyOf = (caseId: string, tool: string): string => `${caseId}\n${tool}`;
  const listed = new Set(
    violations.filter(({ kind }) => kind === "invalid_args").map((one) => keyOf(one.case_id, one.tool)),
  );
  return calls.flatMap(({ case_id, tool, args }) => {
    const found = contract([{ type: "tool", name: tool, input: args }]).violations?.[0];
    if (found?.kind !== "invalid_args" || listed.has(keyOf(case_id, tool))) return [];
    listed.add(keyOf(case_id, tool));
    return [{ ...found, case_id, is_new: true }];
  });
}
