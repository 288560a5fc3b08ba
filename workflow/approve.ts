import { InputError, messageOf } from "../base/model/errors.ts";
import { count } from "../base/model/text.ts";
import { type Protection, protectionOf } from "../change/protection.ts";
import type { Approval, Promotion } from "../store/baselines.ts";
import { type StoredRun, totalsOfRun } from "../store/run_lines.ts";
import type { Store } from "../store/store.ts";

/**
 * Promotes a run, and records a pass for the registry version that it ran. `advice` is for the approver.
 * ```ts
 * import assert from "node:assert/strict";
 * import { defineSuite, openStore, runSuite } from "@driftgate/driftgate";
 * const store = openStore(Deno.makeTempDirSync());
 * const suite = await defineSuite({ targets: { candidate: () => "Hello" }, cases: [{ input: "Hi" }] });
 * await runSuite(suite, { store: store.dir });
 * assert.equal((await promoteRun(store, "latest", { baseline: "production" })).promotion.baseline, "production");
 * ```
 */
export async function promoteRun(
  store: Store,
  ref: string,
  approval: Approval & { registry?: string },
): Promise<{ promotion: Promotion; advice: string[] }> {
  const run = store.resolve(ref);
  const promotion = await store.promote(run, approval);
  const advice = adviceOn(run);
  if (run.header.target.registry) {
    const { recordApproval } = await import("./record_verdict.ts");
    await recordApproval(run, approval.registry).catch((error) => {
      const help = error instanceof InputError ? error.diagnostics[0].help : "name its folder with --registry";
      advice.push(`No pass was recorded in the prompt registry. ${messageOf(error)}: ${help}.`);
    });
    if (totalsOfRun(run).passed === 0) advice.push("Nothing passed, so the prompt's version gets no pass.");
  }
  return { promotion, advice };
}

function adviceOn(run: StoredRun): string[] {
  const { header } = run;
  const { passed, failed } = totalsOfRun(run);
  return [
    failed > 0 && `${failed} of ${count(passed + failed, "sample")} failed. A baseline protects only what it passes.`,
    header.provenance.dirty &&
    "The run was made with uncommitted changes, so its commit does not tell the whole story.",
    header.target.kind !== "trace" && header.confirm !== 0 && describeProtection(protectionOf(run)),
  ].filter((line) => typeof line === "string");
}

/** Says nothing where enough repeats show that no case is flaky. */
function describeProtection({ repeats, flaky, catches, better }: Protection): string | undefined {
  if (flaky === 0 && better.repeats === 2 * repeats) return undefined;
  const fall = (rate: number) => rate === 0 ? "never passes again" : `falls to ${Math.floor(100 * rate)}% or less`;
  return [
    flaky > 0 && `${count(flaky, "case is", "cases are")} flaky.`,
    `With ${count(repeats, "sample")} a case, this baseline catches a steady case only if it ${fall(catches)}.`,
    better.catches > catches && `With --repeat ${better.repeats} it would catch one that ${fall(better.catches)}.`,
  ].filter(Boolean).join(" ");
}
