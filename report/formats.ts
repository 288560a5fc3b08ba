import type { Review } from "./types.ts";

/** A kind of report. Its code is loaded on use. */
interface Format {
  extensions: string[];
  load(): Promise<(review: Review) => string>;
}

/** The name of a report format. */
export type FormatName = "html" | "markdown" | "junit" | "sarif" | "json";

export const FORMATS: Record<FormatName, Format> = {
  html: { extensions: [".html", ".htm"], load: async () => (await import("./html/review_page.ts")).renderHtml },
  markdown: { extensions: [".md", ".markdown"], load: async () => (await import("./markdown.ts")).renderMarkdown },
  junit: { extensions: [".xml"], load: async () => (await import("./junit.ts")).renderJunit },
  sarif: { extensions: [".sarif", ".sarif.json"], load: async () => (await import("./sarif.ts")).renderSarif },
  json: { extensions: [".json"], load: () => Promise.resolve(({ decision }) => `${JSON.stringify(decision)}\n`) },
};

/** How each of them starts, in that order, and then the key to a blind review. */
export const REPORT_START = new RegExp(
  [
    /^<!doctype html>[^]*driftgate<\/title>/,
    /^## \S+ driftgate: /,
    /^<\?xml .*\s+<testsuites name="driftgate"/,
    /^\{[^]*sarif-2\.1\.0[^]*"name": ?"driftgate"/,
    /^\{\s*"verdict": ?"\w+",\s*"policy"/,
    /^\{\s*"format": \d+,\s*"review"/,
  ].map(({ source }) => source).join("|"),
);

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** The format that a file's name asks for. */
export function formatOf(path: string): FormatName | undefined {
  return FORMAT_NAMES.find((name) => FORMATS[name].extensions.some((end) => path.toLowerCase().endsWith(end)));
}
