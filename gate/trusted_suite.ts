import type { Run } from "../base/model/run.ts";
import type { GateSettings } from "../suite/gate_settings.ts";
import type { Suite } from "../suite/types.ts";

// Under `--policy-ref`, a pull request does not choose what the policy gets to see.

/** Today's suite with the commit's grader, repeats, slices and tool contract. New tools keep today's declarations. */
export function trustedSuite(suite: Suite, { sampling, slices, tools }: GateSettings): Suite {
  const targets = suite.targets.map((target) => {
    if (!Object.hasOwn(tools, target.label)) return target;
    return { ...target, contract: [...target.tools ?? [], ...tools[target.label]] };
  });
  return { ...suite, ...sampling, slices, targets };
}

/** The runs with the commit's slices and ignored arguments. A case stays in the slices that the baseline has it in. */
export function trustedRuns(baseline: Run, candidate: Run, settings: GateSettings): [Run, Run] {
  const metadata = new Map(baseline.cases.map((runCase) => [runCase.id, runCase.metadata]));
  const cases = candidate.cases.map((one) => ({ ...one, metadata: { ...one.metadata, ...metadata.get(one.id) } }));
  return [framed(baseline, settings), framed({ ...candidate, cases }, settings)];
}

function framed(run: Run, { slices, ignore_args, tools: byTarget }: GateSettings): Run {
  const declared = Object.values(byTarget).flat();
  const tools = run.header.target.tools?.map((tool) => ({
    ...tool,
    ignore_args: declared.flatMap((trusted) => trusted.name === tool.name && trusted.ignore_args || []),
  }));
  return { ...run, header: { ...run.header, slices, ignore_args, target: { ...run.header.target, tools } } };
}
