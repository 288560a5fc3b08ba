import { scriptsOf } from "../../assertions/scripts.ts";
import { InputError } from "../../base/model/errors.ts";
import { canonicalJson } from "../../base/model/json.ts";
import type { Subject } from "../../runners/open_subject.ts";
import type { Sitting } from "../../runners/sittings.ts";
import { examOf } from "../../suite/exam/exam.ts";
import { keyOf } from "../../suite/exam/forms.ts";
import { mcpOf, realServerOf } from "../../suite/stubs/stubs.ts";
import type { Suite } from "../../suite/types.ts";
import type { RunSpec } from "../run_spec.ts";
import { openQueue } from "./connection.ts";
import { openProducer } from "./producer.ts";
import { referenceTo } from "./same_code.ts";

/** The workers on a queue, as a run sees them. */
export interface Workers extends AsyncDisposable {
  takerFor(spec: RunSpec): RunSpec["take"];
}

export async function connectToWorkers(
  suite: Suite,
  options: { queue?: string; cache?: boolean; replay?: string; onWarning?(warning: string): void },
): Promise<Workers> {
  if (options.cache || options.replay) {
    throw new InputError({
      message: `Cannot use ${options.cache ? "--cache" : "--replay"} with --queue: the workers make the calls`,
      help: options.cache ? 'give --cache to "driftgate worker"' : "replay without a queue",
    });
  }
  await using stack = new AsyncDisposableStack();
  const address = stack.use(await openQueue(options.queue!, suite.project));
  const producer = stack.use(await openProducer(address, options.onWarning));
  const run = crypto.randomUUID();
  const opened = stack.move();
  return {
    takerFor(spec) {
      const reference = referenceTo(spec);
      return async ({ id }, { repeat, confirming }) =>
        producer.take({ ...await reference, run, case_id: id, repeat, confirming });
    },
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  };
}

/** A worker has only the working tree's exam. */
export function asWorkersSeeIt({ suite, target }: Subject): Subject {
  return { suite, target, exams: { today: examOf(suite, target) } };
}

/** Whether a worker, which has the run `theirs` in mind, would ask and grade each case of `spec` as it must be. */
export function workersCanTake(spec: RunSpec, theirs: RunSpec): boolean {
  const known = new Set(theirs.subject.sittings.map(({ facts }) => keyOf(facts)));
  const { target, exams } = spec.subject.subject;
  // Only the base commit's own server can say what that commit lets through.
  const sameTools = (exams.older ?? []).every(({ target: old }) =>
    canonicalJson([old.tools, mcpOf(old)]) === canonicalJson([target.tools, mcpOf(target)]) && !realServerOf(old)
  );
  // The base commit's scripts may read files that no digest covers.
  const needsCommit = ({ exam, facts, case: { assertions } }: Sitting): boolean =>
    exam.commit !== undefined &&
    (facts.scripts !== undefined || assertions.some((one) => scriptsOf(one.spec).length > 0));
  return sameTools && spec.cases.every(({ sitting }) => known.has(keyOf(sitting.facts)) && !needsCommit(sitting));
}
