import type { Flags, FlagValues } from "../base/cli/command.ts";
import { pairsOf } from "../base/cli/parse_flags.ts";
import { InputError } from "../base/model/errors.ts";
import type { GateOptions } from "../gate/open_gate.ts";
import { SUITE_FLAGS } from "./_flags.ts";

export const POLICY_FLAGS = {
  policy: { type: "string", value: "FILE_OR_PACK", help: "The policy (default: the suite's, or builtin:default)" },
  "policy-ref": { type: "string", value: "GIT_REF", help: "Take the policy and the tools' effects from this commit" },
  param: { type: "list", value: "KEY=VALUE", help: "Set a parameter of the policy" },
  "max-regressions": { type: "count", help: "Tolerate this many regressed cases" },
  "max-errors": { type: "count", help: "Tolerate this many errored samples" },
  "gate-tool-drift": { type: "boolean", help: "Block on added or removed tools and on new violations" },
  "gate-call-deltas": { type: "boolean", help: "Block on changed call counts" },
} as const satisfies Flags;

/** For commands that need a suite only for the policy that it names. */
export const GATE_FLAGS = { config: SUITE_FLAGS.config, ...POLICY_FLAGS } as const satisfies Flags;

/** `named` is a policy given as an argument. */
export function gateOptions(flags: Partial<FlagValues<typeof GATE_FLAGS>>, named?: string): GateOptions {
  if (named !== undefined && flags.policy !== undefined) {
    throw new InputError({
      message: `Cannot choose a policy: both "${named}" and --policy are given`,
      help: "keep one",
    });
  }
  return {
    config: flags.config,
    policy: named ?? flags.policy,
    policyRef: flags["policy-ref"],
    params: pairsOf("--param", flags.param, "alpha=0.01"),
    maxRegressions: flags["max-regressions"],
    maxErrors: flags["max-errors"],
    gateToolDrift: flags["gate-tool-drift"],
    gateCallDeltas: flags["gate-call-deltas"],
  };
}
