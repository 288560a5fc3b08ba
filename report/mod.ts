/**
 * Turns a decision into text for people and for CI: an HTML review, Markdown, JUnit or SARIF. Nothing here does I/O.
 *
 * @module
 */
export { renderHtml } from "./html/review_page.ts";
export { renderJunit } from "./junit.ts";
export { renderMarkdown } from "./markdown.ts";
export { renderSarif } from "./sarif.ts";
export type { Review, Reviews } from "./types.ts";
