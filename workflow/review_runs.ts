import { openBaseline } from "../gate/open_baseline.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import type { Review } from "../report/types.ts";
import { openStore } from "../store/store.ts";
import { refuseMisspeltToolsOfRuns } from "../suite/misspelt_tools.ts";

/** Where the runs are, and what judges them. */
export interface ReviewOptions extends GateOptions {
  /** The store's folder. The default is `.driftgate`. */
  store?: string;
}

/**
 * Compares two stored or exported runs, named by REFs, and judges the change.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite, runSuite } from "@driftgate/driftgate";
 * const store = Deno.makeTempDirSync();
 * const suite = await defineSuite({ targets: { old: () => "Hello", next: () => "Hey" }, cases: [{ input: "Hi" }] });
 * await runSuite(suite, { targets: "all", store });
 * assert.equal((await reviewRuns("old", "next", { store })).decision.change.candidate.target, "next");
 * ```
 */
export async function reviewRuns(baseline: string, candidate: string, options: ReviewOptions = {}): Promise<Review> {
  const gate = await openGate(options);
  const store = openStore(options.store);
  const [before, after] = [await openBaseline(store, baseline, gate.trusted?.commit), store.resolve(candidate)];
  refuseMisspeltToolsOfRuns(before.run, after);
  const review = await gate.judgeRuns(before, after);
  const { batch } = after.header;
  if (batch !== undefined && batch === before.run.header.batch) {
    const { buildMatrix } = await import("../change/matrix.ts");
    const siblings = store.headers().filter((header) => header.batch === batch).toArray().reverse();
    if (siblings.length > 2) {
      review.matrix = buildMatrix(siblings.map(({ id }) => store.read(id)), { alpha: gate.policy.alpha });
    }
  }
  return review;
}
