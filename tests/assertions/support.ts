import { compileAssertion, gradeReply } from "../../assertions/mod.ts";

/** Grades a reply, or just an output, by these assertions. */
export async function grade(specs, reply, { threshold, transform, ...context } = {}) {
  const assertions = await Promise.all([specs].flat().map((spec) => compileAssertion(spec, context.dir)));
  const whole = typeof reply === "string" ? { output: reply } : { output: "", ...reply };
  return gradeReply({ assertions, threshold, transform }, whole, {
    case_id: "c",
    variables: {},
    metadata: {},
    ...context,
  });
}

/** "pass", "fail" or "error". */
export async function verdict(specs, reply, context) {
  const { passed, error } = await grade(specs, reply, context);
  return error !== undefined && passed === undefined ? "error" : passed ? "pass" : "fail";
}

export const call = (name, input) => ({ type: "tool", name, input });
