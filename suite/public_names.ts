import { absolutePath, portablePath } from "../base/host/paths.ts";
import type { Position } from "../base/model/errors.ts";
import { clip } from "../base/model/text.ts";

/** Gives the `public_name` of a case. Files are named from the suite's folder, so alike in every checkout. */
export function publicNamer(dir: string): (description: unknown, locate: () => Position) => string {
  const files = new Map<string, string>();
  return (description, locate) => {
    if (typeof description === "string" && description.trim() !== "") return clip(description, 100);
    const { file, line } = locate();
    if (line === undefined) return file;
    return `${files.getOrInsertComputed(file, () => portablePath(absolutePath(file), dir))}:${line}`;
  };
}
