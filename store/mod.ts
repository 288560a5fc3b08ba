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
export { exportRun } from "./export_run.ts";
export { mergeShards } from "./merge_shards.ts";
export { readRun } from "./read_run.ts";
export { type StoredRun, type Totals, totalsOf } from "./run_lines.ts";
export { openStore, type RunListing, type SavedCheck, Store } from "./store.ts";
