import { basename, resolve } from "node:path";
import { followLinks } from "../../base/host/links.ts";
import { scriptFile } from "../../base/lang/script.ts";
import type { Suite } from "../types.ts";

/** Files that speak of a project, which no target reads. */
const ABOUT_THE_PROJECT = /^(README|CHANGELOG|CONTRIBUTING|LICENSE)(\.\w+)?$|^\.gitignore$|\.policy\.(test\.)?ya?ml$/;

/** Those of these paths that could be part of what is tested: all but the suite, its datasets, scripts and policy. */
export function outsideExam(paths: string[], suite: Suite): string[] {
  if (paths.length === 0) return [];
  const scripts = new Set(suite.cases.flatMap(({ assertions }) => assertions.flatMap((one) => one.scripts ?? [])));
  const files = [
    suite.file,
    suite.policy,
    ...suite.case_files ?? [],
    ...[...scripts].map((code) => scriptFile(code)?.path),
  ];
  const own = new Set(files.flatMap((file) => file ? followLinks(resolve(suite.dir, file)) : []));
  return paths.filter((path) => !own.has(path) && !ABOUT_THE_PROJECT.test(basename(path)));
}
