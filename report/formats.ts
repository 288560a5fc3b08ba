import type { Review, Reviews } from "./types.ts";

/** A kind of report. Its code is loaded on use. */
interface Format {
  extensions: string[];
  load(): Promise<(review: Review) => string>;
  /** For a check of every target. */
  loadForAll(): Promise<(reviews: Reviews) => string>;
}

/** The name of a report format. */
export type FormatName = "html" | "markdown" | "junit" | "sarif" | "json";

const junit = async () => (await import("./junit.ts")).renderJunit;
const sarif = async () => (await import("./sarif.ts")).renderSarif;

export const FORMATS: Record<FormatName, Format> = {
  html: {
    extensions: [".html", ".htm"],
    load: async () => (await import("./html/review_page.ts")).renderHtml,
    loadForAll: async () => (await import("./html/all_targets_page.ts")).renderAllTargetsPage,
  },
  markdown: {
    extensions: [".md", ".markdown"],
    load: async () => (await import("./markdown.ts")).renderMarkdown,
    loadForAll: async () => (await import("./all_targets.ts")).renderAllAsMarkdown,
  },
  junit: { extensions: [".xml"], load: junit, loadForAll: junit },
  sarif: { extensions: [".sarif", ".sarif.json"], load: sarif, loadForAll: sarif },
  json: {
    extensions: [".json"],
    load: () => Promise.resolve(({ decision }) => `${JSON.stringify(decision)}\n`),
    loadForAll: async () => (await import("./all_targets.ts")).renderAllAsJson,
  },
};

/** How each of them starts, in that order, and then the key to a blind review. */
export const REPORT_START = new RegExp(
  [
    /^<!doctype html>[^]*driftgate<\/title>/,
    /^## \S+ driftgate: /,
    /^<\?xml .*\s+<testsuites name="driftgate"/,
    /^\{[^]*sarif-2\.1\.0[^]*"name": ?"driftgate"/,
    /^\{\s*"verdict": ?"\w+",\s*"(policy|targets)"/,
    /^\{\s*"format": \d+,\s*"review": ?"[^"]*",\s*"runs"/,
  ].map(({ source }) => source).join("|"),
);

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** The format that a file's name asks for. */
export function formatOf(path: string): FormatName | undefined {
  return FORMAT_NAMES.find((name) => FORMATS[name].extensions.some((end) => path.toLowerCase().endsWith(end)));
}
