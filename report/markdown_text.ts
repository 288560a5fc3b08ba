// Users' text as Markdown that does nothing.
import { clip, printable } from "../base/model/text.ts";

/** Text with no markup. Mentions, references, emoji and links ignore backslashes, so a zero-width space breaks them. */
export function text(raw: string, width: number = 300): string {
  return printable(clip(raw, width))
    .replace(/[\\`*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+#]|(?<=^\d+)[.)]/gi, "\\$&")
    .replace(/[&<>]/g, (special) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[special]!)
    .replace(/@|[#!](?=\w)|:(?=\/\/|[\w+\\-]+:)|\bwww(?=\.)|\bGH(?=-\d)/gi, "$&\u200b");
}

export function code(raw: string, width: number = 100): string {
  const content = printable(clip(raw, width)) || " ";
  const fence = "`".repeat(1 + Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `\`${content}\``;
}

/** The first two lines of a table. */
export function tableHead(columns: string[]): string {
  return `${tableRow(columns)}\n|${" --- |".repeat(columns.length)}`;
}

export function tableRow(cells: string[], width?: number): string {
  return `| ${cells.map((cell) => text(cell, width)).join(" | ")} |`;
}
