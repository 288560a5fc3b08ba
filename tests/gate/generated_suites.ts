// Suites in both dialects whose target echoes its prompt, so that what an edit does to a case is known beforehand.
import * as fc from "fast-check";

export const PROMPT = "{{greeting}} Refunds take 30 days. You asked: {{question}}";

/** Each passes on the prompt above, and fails once "30 days" is gone from it. */
const CHECKS = {
  text: { type: "contains", value: "30 days" },
  pattern: { type: "regex", value: "\\d+ days" },
  prohibition: { type: "not-contains", value: "never" },
  shared: { native: { type: "contains", value: "{{variables.period}}" }, type: "contains", value: "{{period}}" },
  script: { type: "javascript", value: "file://checks.cjs:period" },
  inline: { type: "javascript", value: "output.includes(context.vars.period)" },
  rubric: { type: "llm-rubric", value: "It gives the period." },
};

const QUESTIONS = ["Can I get a refund after a week", "Où est mon remboursement", "How long until my money is back"];

export const plans = fc.record({
  cases: fc.array(
    fc.record({ checks: fc.subarray(Object.keys(CHECKS), { minLength: 1, maxLength: 2 }), hasId: fc.boolean() }),
    { minLength: 1, maxLength: QUESTIONS.length },
  ),
  inDataset: fc.boolean(),
});

/**
 * The files of a suite. Only its first case is about the period, so nothing else gives a break away. `suite` and `cases`
 * are the values in the files, for an edit to change in place.
 */
export function generate(dialect, { cases: planned, inDataset }, grader) {
  const isNative = dialect === "native";
  const cases = planned.map(({ checks, hasId }, index) => {
    const chosen = index === 0 ? checks.map((name) => CHECKS[name]) : [{ type: "contains", value: "You asked" }];
    const assertions = chosen.map(({ native, ...check }) => ({ ...isNative && native || check }));
    const variables = { question: QUESTIONS[index] };
    const id = hasId ? `case-${index}` : undefined;
    return isNative
      ? { id, variables, metadata: { topic: "refund" }, assertions }
      : { vars: variables, metadata: { driftgate_id: id, topic: "refund" }, assert: assertions };
  });
  const shared = { greeting: "Hello.", period: "30 days" };
  const suite = isNative
    ? {
      project: "shop",
      grader: grader.native("strict"),
      provider: { type: "mock", model: "echo" },
      targets: { agent: { kind: "prompt", file: "prompt.txt" } },
      defaults: { variables: shared },
      cases: inDataset ? [{ file: "cases.yaml" }] : cases,
    }
    : {
      project: "shop",
      prompts: ["file://prompt.txt"],
      providers: [{ id: "echo" }],
      defaultTest: { vars: shared, options: { provider: grader.promptfoo("strict") } },
      tests: inDataset ? ["cases.yaml"] : cases,
    };
  const name = isNative ? "driftgate.yaml" : "promptfooconfig.yaml";
  const files = {
    [name]: suite,
    "cases.yaml": cases,
    "prompt.txt": PROMPT,
    "checks.cjs":
      'const { PERIOD } = require("./period.cjs");\nexports.period = (output) => output.includes(PERIOD);\n',
    "period.cjs": 'exports.PERIOD = "30 days";\n',
  };
  return { name, files, suite, cases };
}

/** More runs than the usual few, for a deeper search: `RUNS=200 SEED=7 deno test …`. */
export const search = (numRuns) => ({
  numRuns: Number(Deno.env.get("RUNS") ?? numRuns),
  seed: Number(Deno.env.get("SEED") ?? 1),
  endOnFailure: true,
});
