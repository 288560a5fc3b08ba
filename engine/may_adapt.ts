import { canonicalJson } from "../base/model/json.ts";
import type { Policy } from "../policy/types.ts";
import { runsOwnCode } from "../suite/own_code.ts";
import type { RunSpec } from "./run_spec.ts";

/** Load would change what these measure, or each would start a process. They are found at any depth of a spec. */
const NEEDS_CALM = /"type":"(not_)?(latency|python)"|latency_ms/;

/** Whether more samples at once would load nothing but models, and change no verdict. */
export async function mayAdapt(specs: RunSpec[], policy: () => Promise<Policy | undefined>): Promise<boolean> {
  const subjects = specs.map(({ subject }) => subject.subject);
  if (!subjects.every(({ target }) => target.kind === "prompt" && !runsOwnCode(target))) return false;
  if (subjects.some(({ suite }) => suite.custom_graders?.size)) return false;
  if (subjects.every(({ target }) => target.kind === "prompt" && target.provider.type === "mock")) return false;
  const assertions = new Set(specs.flatMap(({ cases }) => cases).flatMap(({ sitting }) => sitting.case.assertions));
  if (assertions.values().some(({ spec }) => NEEDS_CALM.test(canonicalJson(spec)))) return false;
  const judge = await policy();
  if (!judge) return false;
  const expressions = [
    ...Object.values(judge.variables),
    ...judge.rules.flatMap(({ when, require, allow }) => [when, require, allow]),
  ];
  return !expressions.some((text) => text?.includes("latency"));
}
