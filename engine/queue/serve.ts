import type { Sample } from "../../base/model/sample.ts";
import { newShared } from "../../runners/environment.ts";
import { OpenSubject } from "../../runners/open_subject.ts";
import type { Sitting } from "../../runners/sittings.ts";
import { openStore } from "../../store/store.ts";
import { examOf } from "../../suite/exam/exam.ts";
import type { Suite } from "../../suite/types.ts";
import { provenanceOf } from "../provenance.ts";
import { type RunSpec, specifyRun } from "../run_spec.ts";
import { selectTarget } from "../select.ts";
import { openQueue, type Ticket } from "./connection.ts";
import { consume } from "./consumer.ts";
import { referenceTo } from "./workers.ts";

/** How a worker serves. */
interface WorkerOptions {
  queue: string;
  concurrency?: number;
  cache?: boolean;
  store?: string;
  signal: AbortSignal;
  onReady?(server: string): void;
  onWarning?(warning: string): void;
}

/** Takes samples of this checkout's suite for runs on the queue, until the signal aborts. Returns how many. */
export async function serveQueue(suite: Suite, options: WorkerOptions): Promise<number> {
  await using stack = new AsyncDisposableStack();
  const address = stack.use(await openQueue(options.queue, suite.project));
  const shared = newShared(suite.requests_per_minute);
  const provenance = await provenanceOf(suite);
  const cache = options.cache ? openStore(options.store).place("cache") : undefined;

  // A target is opened on its first ticket, so that a worker needs only the keys of the targets that it serves.
  const opened = new Map<string, ReturnType<typeof open>>();
  async function open(label: string): Promise<{ spec: RunSpec; digest: string; cases: Map<string, Sitting> }> {
    const target = selectTarget(suite, label);
    const subject = await OpenSubject.open(
      { suite, target, exams: { today: examOf(suite, target) } },
      { cache },
      shared,
    );
    stack.defer(() => subject.close());
    const spec = specifyRun(subject, provenance, {});
    return { spec, digest: referenceTo(spec).digest, cases: new Map(subject.sittings.map((one) => [one.id, one])) };
  }

  let taken = 0;
  const never = new AbortController().signal;
  async function take({ target, case_id, repeat, confirming, ...wanted }: Ticket): Promise<Sample> {
    const { spec, digest, cases } = await opened.getOrInsertComputed(target, open);
    // The suite's digest does not cover an agent's code. The commit does, where both sides know theirs.
    const otherCommit = wanted.commit && provenance.commit && wanted.commit !== provenance.commit;
    if (digest !== wanted.digest || otherCommit) {
      const what = otherCommit ? `is at commit ${provenance.commit}` : "has a suite whose digest differs";
      throw new Error(`Cannot take samples of "${target}": the worker ${what}. Start workers from the run's commit.`);
    }
    const sample = await spec.take(cases.get(case_id)!, { repeat, confirming }, never);
    taken++;
    return sample;
  }

  const warned = new Set<string>();
  const takeOrWarn = (ticket: Ticket): Promise<Sample> =>
    take(ticket).catch((error) => {
      if (!warned.has(error.message)) options.onWarning?.(error.message);
      warned.add(error.message);
      throw error;
    });
  await consume(address, takeOrWarn, {
    concurrency: options.concurrency ?? suite.concurrency,
    signal: options.signal,
    onReady: () => options.onReady?.(address.server),
  });
  return taken;
}
