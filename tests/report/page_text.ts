// Reads a review's HTML without a browser.
import assert from "node:assert/strict";

export const section = (page, id) => page.match(new RegExp(`<section id="${id}">[^]*?</section>`))?.[0];

export const words = (html) =>
  html.replace(/<style>[^]*?<\/style>|<script>[^]*?<\/script>|<[^>]+>/g, " ").replace(/\s+/g, " ");

/** The words that follow an address on the page. */
export function at(page, address) {
  const start = page.indexOf(` id="${address.replace(/&(?!amp;)/g, "&amp;")}"`);
  assert.ok(start > 0, `nothing has the address ${address}`);
  return words(page.slice(page.indexOf(">", start) + 1, start + 4000));
}
