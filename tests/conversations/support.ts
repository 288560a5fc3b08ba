import { defineSuite, prepareTarget } from "../../mod.ts";

/** One sample of the first case, taken in this process. */
export async function talk(target, testCase, settings = {}) {
  const suite = await defineSuite({ targets: { candidate: target }, cases: [{ id: "one", ...testCase }], ...settings });
  const prepared = await prepareTarget(suite, suite.targets[0]);
  try {
    const sample = await prepared.sample({ case: prepared.cases[0], repeat: 0 }, new AbortController().signal);
    const labelOf = (id) => suite.cases[0].assertions.find((one) => one.id === id).label;
    return { ...sample, failed: (sample.checks ?? []).filter(({ passed }) => !passed).map(({ id }) => labelOf(id)) };
  } finally {
    await prepared.close();
  }
}

export const says = (...inputs) => inputs.map((input) => ({ input }));
export const contains = (value) => ({ type: "contains", value });
export const NO_REFUND = { type: "tool_not_called", name: "refund" };
export const REFUNDS = { type: "tool_called", name: "refund" };

/** A user who says these things in order, and then stops. */
export function scriptedSimulator(...lines) {
  const responses = lines.map((output, index) => (
    { when: `size(messages.filter(m, m.role == "assistant")) == ${index}`, output }
  ));
  return { type: "mock", responses: [...responses, { output: "###STOP###" }] };
}
