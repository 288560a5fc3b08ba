import { basename, join } from "node:path";
import { exists } from "../../base/host/files.ts";
import { repositoryTop } from "../../base/host/git.ts";
import { absolutePath, displayPath } from "../../base/host/paths.ts";
import { writeNew } from "../../base/host/write_files.ts";
import { Refusal } from "../../base/model/errors.ts";
import { findSuite } from "../../suite/find_suite.ts";
import { loadSuite } from "../../suite/load_suite.ts";
import type { Suite } from "../../suite/types.ts";
import { schemaOf } from "../schema_of.ts";
import { findRecordings } from "./find_recordings.ts";
import { githubWorkflow } from "./github_workflow.ts";
import { POLICY_FILES, STARTER_FILES } from "./starter.ts";

/** What `init` did. */
export interface NewProject {
  /** Where the suite comes from: one that was there, the folder's traces, or else the starter. */
  from: "suite" | "traces" | "starter";
  /** The starter is not loaded for its own sake, which would need access to the environment. */
  suite?: Suite;
  created: string[];
  kept: string[];
}

/**
 * Starts a project in `dir` from what is there, and keeps every file that is. A promptfoo or promptdiff config is a
 * suite as it stands: a new driftgate.yaml would silently take its place.
 */
export async function initProject(dir: string, { github }: { github?: boolean }): Promise<NewProject> {
  const found = findSuite(dir);
  if (found && basename(found).startsWith("driftgate.") && !github) {
    throw new Refusal(
      `Cannot start a project: ${displayPath(found)} is already a suite, and nothing was written`,
      'try it with "driftgate plan", gate it with "driftgate init --github", or start elsewhere with "driftgate init DIR"',
    );
  }
  const [created, kept]: string[][] = [[], []];
  function write(path: string, content: string): void {
    if (exists(path)) return void kept.push(displayPath(path));
    writeNew(path, content);
    created.push(displayPath(path));
  }

  const fromTraces = found ? undefined : await filesFromTraces(dir);
  const files = found ? {} : { ...fromTraces ?? STARTER_FILES, ...await schemaFiles() };
  for (const [name, content] of Object.entries(files)) write(join(dir, name), content);
  const from = found ? "suite" : fromTraces ? "traces" : "starter";
  if (from === "starter" && !github) return { from, created, kept };
  const suite = await loadSuite(found ?? join(dir, "driftgate.yaml"), { dry: true });
  if (github) {
    const top = await repositoryTop(suite.dir) ?? suite.dir;
    write(join(top, ".github/workflows/driftgate.yml"), githubWorkflow(suite, top));
  }
  return { from, suite, created, kept };
}

async function filesFromTraces(dir: string): Promise<Record<string, string> | undefined> {
  const recordings = await findRecordings(dir);
  if (recordings.length === 0) return undefined;
  const { chooseSides, traceSuite } = await import("./trace_suite.ts");
  return { "driftgate.yaml": traceSuite(basename(absolutePath(dir)), chooseSides(recordings)), ...POLICY_FILES };
}

/** For completion in editors. */
async function schemaFiles(): Promise<Record<string, string>> {
  return {
    "schemas/suite.schema.json": `${JSON.stringify(await schemaOf("suite"))}\n`,
    "schemas/policy.schema.json": `${JSON.stringify(await schemaOf("policy"))}\n`,
  };
}
