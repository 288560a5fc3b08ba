import { read } from "./project.ts";

const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licence and notice files of the libraries in these folders, as one text. */
export function noticesOf(libraries: string[]): string {
  const notices = [...new Set(libraries.map(noticeOf))].sort();
  return `driftgate includes these libraries.\n\n${notices.join(`\n${"-".repeat(80)}\n\n`)}`;
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(read(folder, "package.json"));
  const files = Array.from(Deno.readDirSync(folder)).filter((file) => file.isFile && NOTICE_FILE.test(file.name));
  if (files.length === 0 && !license) throw new Error(`Cannot bundle ${name}: it states no licence`);
  const texts = files.map((file) => read(folder, file.name).trim()).sort();
  const text = texts.join("\n\n") || `By ${author?.name ?? author ?? "its authors"}. It has no licence file.`;
  return `${name} ${version} (${license})\n\n${text}\n`;
}
