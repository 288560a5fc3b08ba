/**
 * Runs, baselines and their history, kept in a folder.
 *
 * @module
 */
export type { Approval, Promotion } from "./baselines.ts";
export type { StoredRun, Totals } from "./run_lines.ts";
export { type BlockingFinding, openStore, type RunListing, type SavedCheck, Store } from "./store.ts";
