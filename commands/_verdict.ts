import type { Flags, FlagValues, Result } from "../base/cli/command.ts";
import { inCi } from "../base/host/environment.ts";
import { displayPath } from "../base/host/paths.ts";
import type { Output } from "../base/host/program.ts";
import { InputError } from "../base/model/errors.ts";
import { FORMAT_NAMES, type FormatName } from "../report/formats.ts";
import { renderTerminal } from "../report/terminal.ts";
import type { Review } from "../report/types.ts";
import {
  keyPath,
  planReports,
  renderReport,
  type ReportFile,
  reportToActions,
  writeReports,
} from "../workflow/write_reports.ts";

export const REPORT_FLAGS = {
  output: { type: "list", short: "o", value: "FILE", help: "Write a report: .html, .md, .xml, .sarif or .json" },
  format: {
    type: "string",
    choices: FORMAT_NAMES,
    help: "The format of an -o file with another extension; without one, print this format",
  },
  blind: { type: "boolean", help: "Hide which side is which in the HTML review, and write the key beside it" },
  "projected-calls": { type: "count", min: 1, help: "Add a scenario estimate of the cost of N calls" },
} as const satisfies Flags;

type ReportFlags = FlagValues<typeof REPORT_FLAGS> & { json?: boolean };

const EXIT_CODES = { pass: 0, block: 1, inconclusive: 2 } as const;

/** Refuses reports that could not be written, before a run is paid for. */
export function checkReportFlags(flags: ReportFlags): ReportFile[] {
  const files = planReports(flags.output ?? [], flags.format as FormatName | undefined);
  if (flags.blind) planReports(files.filter(({ format }) => format === "html").map(({ path }) => keyPath(path)));
  if (flags.format === "html") requireBlindPage(flags, files);
  return files;
}

function requireBlindPage({ blind }: ReportFlags, files: ReportFile[]): void {
  if (!blind || files.some((file) => file.format === "html")) return;
  throw new InputError({ message: "Cannot write a blind review: it needs a file", help: "add -o review.html" });
}

/** Writes the files. `printed` is the report that `--format` asked for, when no file took it. */
export async function deliverReports(
  judged: Review,
  flags: ReportFlags,
  defaultFile?: string,
): Promise<{ review: Review; written: string[]; printed?: string }> {
  const files = checkReportFlags(flags);
  const format = files.some((file) => file.format === flags.format) ? undefined : flags.format as FormatName;
  if (defaultFile && !files.some((file) => file.format === "html")) files.push({ path: defaultFile, format: "html" });
  const page = files.find((file) => file.format === "html");
  requireBlindPage(flags, files);
  const full_report = judged.full_report ?? (page && displayPath(page.path));
  const review = { ...judged, full_report, projected_calls: flags["projected-calls"] };
  const written = await writeReports(review, files, { blind: flags.blind });
  return { review, written, printed: format && await renderReport(review, format) };
}

/** How `check`, `diff` and `gate` end: reports are written whatever the verdict, which then gives the exit code. */
export async function presentVerdict(
  judged: Review,
  flags: ReportFlags,
  output: Output,
  defaultFile?: string,
): Promise<Result> {
  const { review, printed } = await deliverReports(judged, flags, defaultFile);
  const annotations = await reportToActions(review);
  // Standard output belongs to the document that was asked for. The runner reads annotations from either stream.
  if (annotations && (flags.json || printed)) output.stderr(annotations);
  return {
    code: EXIT_CODES[review.decision.verdict],
    json: review.decision,
    text: () => printed ?? `${renderTerminal(review, { color: output.color, shared: inCi() })}\n${annotations}`,
    styled: true,
  };
}
