import type { Sample } from "../../base/model/sample.ts";
import { newShared } from "../../runners/environment.ts";
import { OpenSubject } from "../../runners/open_subject.ts";
import { USUAL_CONCURRENCY } from "../../runners/pace.ts";
import type { Sitting } from "../../runners/sittings.ts";
import { openStore } from "../../store/store.ts";
import { examOf } from "../../suite/exam/exam.ts";
import type { Suite } from "../../suite/types.ts";
import { provenanceOf } from "../provenance.ts";
import { type RunSpec, specifyRun } from "../run_spec.ts";
import { selectTarget } from "../select.ts";
import { openQueue, type Ticket } from "./connection.ts";
import { consume } from "./consumer.ts";
import { type CodeReference, difference, referenceTo } from "./same_code.ts";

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
  const name = crypto.randomUUID();
  const address = stack.use(await openQueue(options.queue, suite.project, name));
  const shared = newShared(suite.requests_per_minute);
  const provenance = await provenanceOf(suite);
  const cache = options.cache ? openStore(options.store).place("cache") : undefined;

  // A target is opened on its first ticket, so that a worker needs only the keys of the targets that it serves.
  const opened = new Map<string, ReturnType<typeof open>>();
  async function open(label: string): Promise<{ spec: RunSpec; started: CodeReference; cases: Map<string, Sitting> }> {
    const target = selectTarget(suite, label);
    const subject = await OpenSubject.open(
      { suite, target, exams: { today: examOf(suite, target) } },
      { cache },
      shared,
    );
    stack.defer(() => subject.close());
    const spec = specifyRun(subject, provenance, {});
    return { spec, started: await referenceTo(spec), cases: new Map(subject.sittings.map((one) => [one.id, one])) };
  }

  // A worker holds its suite as it was at the start, but starts agents from its folder as it is now. Both must match.
  const refusals = new Map<string, Promise<string | undefined>>();
  async function refusalOf(ticket: Ticket): Promise<string | undefined> {
    const { spec, started } = await opened.getOrInsertComputed(ticket.target, open);
    return difference(ticket, started) ?? difference(ticket, await referenceTo(spec, await provenanceOf(suite)));
  }

  let taken = 0;
  const never = new AbortController().signal;
  async function take(ticket: Ticket): Promise<Sample> {
    const { run, target, case_id, repeat, confirming } = ticket;
    const refusal = await refusals.getOrInsertComputed(`${run} ${target}`, () => refusalOf(ticket));
    if (refusal) {
      const advice = "Commit the change, and start the workers from that commit";
      throw new Error(`Cannot take samples of "${target}": the worker ${refusal}. ${advice}.`);
    }
    const { spec, cases } = await opened.get(target)!;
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
    name,
    concurrency: options.concurrency ?? suite.concurrency ?? USUAL_CONCURRENCY,
    signal: options.signal,
    onReady: () => options.onReady?.(address.server),
  });
  return taken;
}
