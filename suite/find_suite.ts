import { join } from "node:path";
import { exists } from "../base/host/files.ts";

const SUITE_STEMS = ["driftgate", "promptdiff.config", "promptfooconfig"];
export const SUITE_NAMES: string[] = SUITE_STEMS.flatMap((stem) => [`${stem}.yaml`, `${stem}.yml`]);

/** The suite file in `dir`: driftgate's own, else promptdiff's, else promptfoo's. */
export function findSuite(dir: string): string | undefined {
  return SUITE_NAMES.map((name) => join(dir, name)).find(exists);
}
