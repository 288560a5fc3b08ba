import { dirname, join } from "node:path";
import { InputError, messageOf } from "../base/errors.ts";
import { absolutePath, displayPath, exists, isFile, portablePath, writeAtomic } from "../base/files.ts";
import { FORMAT_NAMES, type FormatName, formatOf, FORMATS } from "../report/formats.ts";
import type { Review } from "../report/types.ts";

/** A report to write. */
export interface ReportFile {
  path: string;
  format: FormatName;
}

/** Gives each path its format, by extension or else `format`, and refuses one that could not be written. */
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
      Deno.removeSync(Deno.makeTempFileSync({ dir: folder }));
    });
    return { path, format: chosen };
  });
}

/** The text of a report. */
export async function renderReport(review: Review, format: FormatName): Promise<string> {
  return (await FORMATS[format].load())(format === "sarif" ? inRepository(review) : review);
}

/** Code hosts know files by their path from the top of the repository. */
function inRepository(review: Review): Review {
  for (let top = Deno.cwd(); top !== dirname(top); top = dirname(top)) {
    const git = join(top, ".git");
    if (Deno.permissions.querySync({ name: "read", path: git }).state !== "granted") break;
    if (exists(git)) return { ...review, folder: portablePath(Deno.cwd(), top) };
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
      write(path, page);
      write(`${path.replace(/\.html?$/i, "")}.key.json`, `${JSON.stringify(key, null, 2)}\n`);
    } else write(path, await renderReport(review, format));
  }
  return written;
}

export function writeReport(path: string, content: string): void {
  attempt(path, () => writeAtomic(path, content));
}

/** Under GitHub Actions, adds the Markdown report to the job summary and returns the annotations to print. */
export async function reportToActions(review: Review): Promise<string> {
  if (variable("GITHUB_ACTIONS") !== "true") return "";
  const { annotation, renderAnnotations } = await import("../report/github.ts");
  const annotations = renderAnnotations(inRepository(review));
  const summary = variable("GITHUB_STEP_SUMMARY");
  try {
    if (summary) Deno.writeTextFileSync(summary, `${await renderReport(review, "markdown")}\n`, { append: true });
    return annotations;
  } catch (error) {
    // The summary is a courtesy: losing it must not change the verdict.
    return annotations + annotation("warning", `Cannot write the job summary: ${messageOf(error)}`);
  }
}

/** Whether what is printed lands in a log that others read. */
export function inCi(): boolean {
  return ["CI", "GITHUB_ACTIONS", "GITLAB_CI"].some((name) => !["", "0", "false"].includes(variable(name) ?? ""));
}

/** Judging needs no access to the environment, so this never asks for any. */
function variable(name: string): string | undefined {
  const allowed = Deno.permissions.querySync({ name: "env", variable: name }).state === "granted";
  return allowed ? Deno.env.get(name) : undefined;
}

function attempt(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw cannotWrite(path, messageOf(error), "name a file in a folder that can be written to");
  }
}

function cannotWrite(path: string, reason: string, help: string): InputError {
  return new InputError({ message: `Cannot write report "${displayPath(path)}": ${reason}`, help });
}
