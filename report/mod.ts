/**
 * Turns a decision into text for people and for CI: an HTML review, Markdown, JUnit or SARIF. Nothing here does I/O.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { checkSuite, defineSuite } from "@driftgate/driftgate";
 * import { renderMarkdown } from "@driftgate/driftgate/report";
 *
 * const suite = await defineSuite({
 *   project: "support",
 *   targets: { baseline: () => "Refunds take 30 days.", candidate: () => "Refunds take a while." },
 *   cases: [{ id: "refund", assertions: [{ type: "contains", value: "30 days" }] }],
 * });
 * const review = await checkSuite(suite, { baselineTarget: "baseline", store: Deno.makeTempDirSync() });
 * assert.match(renderMarkdown(review), /driftgate: BLOCK/);
 * ```
 *
 * @module
 */
export { renderHtml } from "./html/review_page.ts";
export { renderJunit } from "./junit.ts";
export { renderMarkdown } from "./markdown.ts";
export { renderSarif } from "./sarif.ts";
export type { Review } from "./types.ts";
