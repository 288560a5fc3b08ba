import assert from "node:assert/strict";
import { join } from "node:path";
import type { Change } from "../../change/types.ts";
import { openStore } from "../../store/store.ts";
import { arrange, type Contender, driftgate, script } from "./workload.ts";

/** Runs the target `baseline` and approves it. */
export function approveBaseline(cwd: string): Promise<void> {
  return arrange(cwd, "run -t baseline", "promote latest --baseline production");
}

/** A plain `check`, which must grade every sample, find the regressions and write its review. */
export function check(cwd: string, samples: number, regressed: number): Contender {
  return {
    command: driftgate("check"),
    cwd,
    code: regressed > 0 ? 1 : 0,
    verify() {
      const store = openStore(join(cwd, ".driftgate"));
      const [{ change: { summary, candidate } }] = store.checks<Change>();
      assert.deepEqual([summary.candidate.total, summary.regressed], [samples, regressed]);
      assert.ok(Deno.statSync(join(store.dir, "reviews", `${candidate.run_id}.html`)).size > 5000);
      // Each round starts from the same store, and needs a check of its own to pass.
      Deno.removeSync(join(store.dir, "checks"), { recursive: true });
      Deno.removeSync(join(store.dir, "runs", `${candidate.run_id}.jsonl`));
    },
  };
}

/** The bare I/O of that `check`. */
export function floor(cwd: string, cases: number): Contender {
  return { command: script("floor.ts"), cwd, verify: (stdout) => assert.equal(Number(stdout), cases) };
}

/** How long samples of this delay take, at the default of eight at a time. */
export function waitingMs(samples: number, delayMs: number): number {
  return Math.ceil(samples / 8) * delayMs;
}
