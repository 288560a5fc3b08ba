/**
 * Runs, baselines and their history, kept in a folder.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { openStore } from "@driftgate/driftgate/store";
 *
 * const store = openStore("no-such-folder");
 * assert.deepEqual(store.runs(), []);
 * assert.throws(() => store.resolve("latest"), /has no runs/);
 * ```
 *
 * @module
 */
export type { Approval, Promotion } from "./baselines.ts";
export type { StoredRun, Totals } from "./run_lines.ts";
export { openStore, type RunListing, type SavedCheck, Store } from "./store.ts";
