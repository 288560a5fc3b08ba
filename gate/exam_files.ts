import { resolve } from "node:path";
import { followLinks } from "../base/host/links.ts";
import type { Suite } from "../suite/types.ts";

/** Those of these changed files that could be part of what is tested. */
export function outsideExam(changed: string[], suite: Suite): string[] {
  const own = new Set([suite.file, suite.policy].flatMap((file) => file ? followLinks(resolve(suite.dir, file)) : []));
  return changed.filter((path) => !own.has(path));
}
