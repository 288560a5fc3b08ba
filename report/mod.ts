/**
 * Turns a decision into text for people and for CI: a terminal verdict, an HTML review, Markdown, JUnit, SARIF and
 * GitHub annotations. Each function takes a {@link Review} and returns a string; none does any I/O.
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

export { renderAnnotations } from "./github.ts";
export { type BlindKey, renderBlindReview, type SideName } from "./html/blind_page.ts";
export { renderMatrixPage } from "./html/matrix_page.ts";
export { renderHtml } from "./html/review_page.ts";
export { renderJunit } from "./junit.ts";
export { renderMarkdown } from "./markdown.ts";
export { renderMatrixText } from "./matrix_text.ts";
export { renderSarif } from "./sarif.ts";
export { renderTerminal, type TerminalOptions } from "./terminal.ts";
export type { Review } from "./types.ts";
