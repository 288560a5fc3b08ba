import assert from "node:assert/strict";
import { basename } from "node:path";
import { loadSuite } from "../../suite/load_suite.ts";
import { project } from "../support/cli.ts";

export const AGENT = "targets: { candidate: { kind: agent, command: [agent] } }\n";

/** Loads the first of these files. */
export async function load(files) {
  using folder = project(files);
  return await loadSuite(folder.path(Object.keys(files)[0]));
}

/** What is wrong with the first of these files, each as `file:line:column reason (help)`. */
export async function problemsOf(files) {
  const error = await load(files).then(() => assert.fail("the suite loaded"), (error) => error);
  if (!error.diagnostics) throw error;
  return error.diagnostics.map(({ file, line, column, message, help }) =>
    `${basename(file)}:${line}:${column} ${message.replace(/^[^:]*: /, "")} (${help})`
  );
}

export function assertAllMatch(found, patterns) {
  assert.equal(found.length, patterns.length, found.join("\n"));
  patterns.forEach((pattern, index) => assert.match(found[index], pattern));
}
