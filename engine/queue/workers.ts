import { fingerprint } from "../../base/model/digest.ts";
import { InputError } from "../../base/model/errors.ts";
import { sampleIdentity } from "../../base/model/run_identity.ts";
import type { Executor } from "../../runners/types.ts";
import type { Suite } from "../../suite/types.ts";
import type { RunSpec } from "../run_spec.ts";
import { openQueue, type Ticket } from "./connection.ts";
import { openProducer } from "./producer.ts";

/** The workers on a queue, as a run sees them. */
export interface Workers extends AsyncDisposable {
  executorFor(spec: RunSpec): Executor;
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
  const opened = stack.move();
  return {
    executorFor(spec: RunSpec): Executor {
      const suiteReference = referenceTo(spec);
      return ({ case: { id }, repeat, confirming }) =>
        producer.take({ ...suiteReference, case_id: id, repeat, confirming });
    },
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  };
}

/** What a worker must have too, to take samples for this run. */
export function referenceTo({ header }: RunSpec): Pick<Ticket, "target" | "digest" | "commit"> {
  const digest = fingerprint([sampleIdentity(header), header.provenance.driftgate]);
  return { target: header.target.label, digest, commit: header.provenance.commit };
}
