import { join } from "node:path";
import { exists } from "../base/files.ts";

export const SUITE_NAMES: string[] = ["driftgate", "promptdiff.config", "promptfooconfig"].flatMap((
  name,
) => [`${name}.yaml`, `${name}.yml`]);

/** The suite file in `dir`: driftgate's own, else promptdiff's, else promptfoo's. */
export function findSuite(dir: string): string | undefined {
  return SUITE_NAMES.map((name) => join(dir, name)).find(exists);
}
