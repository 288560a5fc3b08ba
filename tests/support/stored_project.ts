import { cpSync } from "node:fs";
import { join } from "node:path";
import { project, ROOT } from "./cli.ts";

/** A copy of the fixture of a stored format. `json` runs a command on its store. */
export function storedProject(name) {
  const folder = project();
  cpSync(join(ROOT, "tests/fixtures", name), folder.dir, { recursive: true });
  folder.env = { DRIFTGATE_REDACT_KEY: "not-a-secret-only-a-fixture" };
  return { ...folder, json: async (...args) => (await folder.cli(...args, "--store", "store", "--json")).json };
}
