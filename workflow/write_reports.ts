import { basename, dirname, join } from "node:path";
import { variableIfAllowed } from "../base/host/environment.ts";
import { exists, isFile, mayRead } from "../base/host/files.ts";
import { absolutePath, displayPath, portablePath, workingFolder } from "../base/host/paths.ts";
import { draftFor } from "../base/host/write_failure.ts";
import { appendText, remove, writeAtomic, writeNew } from "../base/host/write_files.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import { FORMAT_NAMES, type FormatName, formatOf, FORMATS, REPORT_START } from "../report/formats.ts";
import type { Review, Reviews } from "../report/types.ts";
import { requireReplaceable } from "./replaceable.ts";

/** A report to write. */
export interface ReportFile {
  path: string;
  format: FormatName;
}

/** Gives each path its format, by extension or else `format`, and refuses one that could not be written or is taken. */
export function planReports(paths: string[], format?: FormatName): ReportFile[] {
  return paths.map((path) => {
    const named = formatOf(path);
    const chosen = named === "json" && format === "sarif" && paths.length === 1 ? format : named ?? format;
    if (!chosen) {
      const known = FORMAT_NAMES.map((name) => FORMATS[name].extensions[0]).join(", ");
      throw cannotWrite(path, "its extension names no format", `end it with one of ${known}, or give --format`);
    }
    attempt(path, () => {
      if (exists(path) && !isFile(path)) throw new Error("it is not a regular file");
      let folder = dirname(absolutePath(path));
      while (!exists(folder)) folder = dirname(folder);
      const probe = draftFor(join(folder, "report"));
      writeNew(probe, "");
      remove(probe);
    });
    requireReplaceable(path, "report", REPORT_START);
    return { path, format: chosen };
  });
}

/** Refuses a path that the page of `what`, which has no other format, could not be written to. */
export function planPage(path: string, what: string): void {
  if (formatOf(path) !== "html") {
    const help = "end the name with .html, or use --json";
    throw new InputError({ message: `Cannot write the ${what} to "${path}": it is written only as HTML`, help });
  }
  planReports([path]);
}

/** The text of a report. */
export async function renderReport(judged: Review | Reviews, format: FormatName): Promise<string> {
  const placed = format === "sarif" ? inRepository(judged) : judged;
  return "targets" in placed ? (await FORMATS[format].loadForAll())(placed) : (await FORMATS[format].load())(placed);
}

/** Code hosts know files by their path from the top of the repository. */
function inRepository(review: Review | Reviews): Review | Reviews {
  if ("targets" in review) return { ...review, targets: review.targets.map(inRepository) as Review[] };
  for (let top = workingFolder(); top !== dirname(top); top = dirname(top)) {
    const git = join(top, ".git");
    if (!mayRead(git)) break;
    if (exists(git)) return { ...review, folder: portablePath(workingFolder(), top) };
  }
  return review;
}

/** Writes the reports and returns their paths. With `blind`, each HTML page hides the sides and gets a key file. */
export async function writeReports(
  review: Review,
  files: ReportFile[],
  { blind }: { blind?: boolean } = {},
): Promise<string[]> {
  const written: string[] = [];
  const write = (path: string, content: string): void => {
    writeReport(path, content);
    written.push(path);
  };
  for (const { path, format } of files) {
    if (blind && format === "html") {
      const { renderBlindReview } = await import("../report/html/blind_page.ts");
      const { page, key } = renderBlindReview(review, crypto.randomUUID(), () => Math.random() < 0.5);
      const keys = (await import("./unblind.ts")).withNewKey(keyPath(path), key);
      write(path, page);
      write(keyPath(path), keys);
    } else write(path, await renderReport(review, format));
  }
  return written;
}

/** Like `writeReports`, for a check of every target. An HTML page leads to each one's review, like `review.1.html`. */
export async function writeReportsOfAll(judged: Reviews, files: ReportFile[]): Promise<Reviews> {
  const beside = (page: string): Reviews => ({
    ...judged,
    full_report: displayPath(page),
    targets: judged.targets.map((review, index) => (
      { ...review, full_report: displayPath(`${page.replace(/\.html?$/i, "")}.${index + 1}.html`) }
    )),
  });
  const linked = beside(files.find(({ format }) => format === "html")!.path);
  for (const { path, format } of files) {
    const reviews = format === "html" ? beside(path) : linked;
    writeReport(path, await renderReport(reviews, format));
    if (format !== "html") continue;
    for (const review of reviews.targets) {
      await writeReports({ ...review, all_targets_page: basename(path) }, planReports([review.full_report!]));
    }
  }
  return linked;
}

/** Where the key to a blind page goes. */
export function keyPath(page: string): string {
  return `${page.replace(/\.html?$/i, "")}.key.json`;
}

export function writeReport(path: string, content: string): void {
  attempt(path, () => writeAtomic(path, content));
}

/** Under GitHub Actions, adds the Markdown report to the job summary and returns the annotations to print. */
export async function reportToActions(review: Review | Reviews): Promise<string> {
  if (variableIfAllowed("GITHUB_ACTIONS") !== "true") return "";
  const { annotation, renderAnnotations } = await import("../report/github.ts");
  const annotations = renderAnnotations(inRepository(review));
  const summary = variableIfAllowed("GITHUB_STEP_SUMMARY");
  try {
    if (summary) appendText(summary, `${await renderReport(review, "markdown")}\n`);
    return annotations;
  } catch (error) {
    // The summary is a courtesy: losing it must not change the verdict.
    return annotations + annotation("warning", `Cannot write the job summary: ${messageOf(error)}`);
  }
}

function attempt(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    const [known] = error instanceof InputError ? error.diagnostics : [];
    if (known) throw new InputError({ ...known, file: displayPath(path) });
    throw cannotWrite(path, messageOf(error), "name a file in a folder that can be written to");
  }
}

function cannotWrite(path: string, reason: string, help: string): InputError {
  return new InputError({ message: `Cannot write report "${displayPath(path)}": ${reason}`, help });
}
