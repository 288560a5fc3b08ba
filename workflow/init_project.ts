import { join } from "node:path";
import { exists } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { writeNew } from "../base/host/write_files.ts";
import { Refusal } from "../base/model/errors.ts";
import { findSuite } from "../suite/find_suite.ts";
import { STARTER_FILES } from "./init_files.ts";

/**
 * Writes a starter project into `dir`, with JSON Schemas for editors. A file that is already there is kept. A folder
 * that has a suite is refused: a new driftgate.yaml would silently take the place of a promptfoo or promptdiff config.
 */
export function initProject(dir: string, schemas: Record<string, object>): { created: string[]; kept: string[] } {
  const suite = findSuite(dir);
  if (suite) {
    throw new Refusal(
      `Cannot start a project: ${displayPath(suite)} is already a suite, and nothing was written`,
      'try it with "driftgate plan", or start in another folder with "driftgate init DIR"',
    );
  }
  const files = { ...STARTER_FILES };
  for (const [kind, schema] of Object.entries(schemas)) {
    files[`schemas/${kind}.schema.json`] = `${JSON.stringify(schema)}\n`;
  }
  const [created, kept]: string[][] = [[], []];
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    if (exists(path)) kept.push(path);
    else {
      writeNew(path, content);
      created.push(path);
    }
  }
  return { created, kept };
}
