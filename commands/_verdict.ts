import type { Flags, FlagValues, Result } from "../base/cli/command.ts";
import { inCi } from "../base/host/environment.ts";
import { displayPath } from "../base/host/paths.ts";
import type { Output } from "../base/host/program.ts";
import { InputError } from "../base/model/errors.ts";
import type { Verdict } from "../policy/types.ts";
import { FORMAT_NAMES, type FormatName } from "../report/formats.ts";
import { renderTerminal } from "../report/terminal.ts";
import type { Review, Reviews } from "../report/types.ts";
import {
  keyPath,
  planReports,
  renderReport,
  type ReportFile,
  reportToActions,
  writeReports,
  writeReportsOfAll,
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

/** The files to write, and the format to print where `--format` names one that no file takes. */
function destinations(flags: ReportFlags, defaultPage?: string): { files: ReportFile[]; format?: FormatName } {
  const files = checkReportFlags(flags);
  const format = files.some((file) => file.format === flags.format) ? undefined : flags.format as FormatName;
  if (defaultPage && !files.some((file) => file.format === "html")) files.push({ path: defaultPage, format: "html" });
  return { files, format };
}

/** Writes the files. `printed` is the report that `--format` asked for, when no file took it. */
export async function deliverReports(
  judged: Review,
  flags: ReportFlags,
  defaultFile?: string,
): Promise<{ review: Review; written: string[]; printed?: string }> {
  const { files, format } = destinations(flags, defaultFile);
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
  const { verdict } = review.decision;
  const terminal = () => renderTerminal(review, { color: output.color, shared: inCi() });
  return await conclude(review, { verdict, json: review.decision, terminal, printed }, flags, output);
}

/** How `check --all` ends. */
export async function presentVerdicts(
  judged: Reviews,
  flags: ReportFlags,
  output: Output,
  defaultPage: string,
): Promise<Result> {
  const { decisionsOf, renderAllInTerminal } = await import("../report/all_targets.ts");
  const { files, format } = destinations(flags, defaultPage);
  const targets = judged.targets.map((review) => ({ ...review, projected_calls: flags["projected-calls"] }));
  const reviews = await writeReportsOfAll({ ...judged, targets }, files);
  const printed = format && await renderReport(reviews, format);
  const terminal = () => renderAllInTerminal(reviews, { color: output.color, shared: inCi() });
  return await conclude(reviews, { ...reviews, json: decisionsOf(reviews), terminal, printed }, flags, output);
}

async function conclude(
  judged: Review | Reviews,
  { verdict, json, terminal, printed }: { verdict: Verdict; json: object; terminal(): string; printed?: string },
  flags: ReportFlags,
  output: Output,
): Promise<Result> {
  const annotations = await reportToActions(judged);
  // Standard output belongs to the document that was asked for. The runner reads annotations from either stream.
  if (annotations && (flags.json || printed)) output.stderr(annotations);
  return { code: EXIT_CODES[verdict], json, text: () => printed ?? `${terminal()}\n${annotations}`, styled: true };
}
