import { type Diagnostic, placed } from "./errors.ts";

const EXCERPT_WIDTH = 140;

/** The place and message, the source line with a caret, and the help. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { message, help, excerpt, line, column = 1, length = 1 } = diagnostic;
  const lines = [placed(diagnostic, message)];
  if (excerpt !== undefined && line !== undefined) {
    const skipped = column > EXCERPT_WIDTH - 20 ? column - 60 : 0;
    const shown = excerpt.slice(skipped, skipped + EXCERPT_WIDTH).replaceAll("\t", " ");
    const indent = column - 1 - skipped;
    const caret = " ".repeat(indent) + "^".repeat(Math.max(1, Math.min(length, shown.length - indent)));
    lines.push(`${line} | ${shown}`, `${" ".repeat(String(line).length)} | ${caret}`);
  }
  if (help) lines.push(`help: ${help}`);
  return lines.join("\n");
}
