import { dirname, join } from "node:path";
import { readEnvFile, readText } from "../base/host/files.ts";
import { absolutePath, displayPath } from "../base/host/paths.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { buildSuite } from "./build_suite.ts";
import { checkSlices } from "./check_slices.ts";
import { isPromptfoo } from "./dialect.ts";
import type { Loading, Suite } from "./types.ts";

/** Where a suite's prompts and variables may come from. */
export interface LoadOptions extends Loading {
  /** The prompt registry. The default is `prompt-registry` beside the suite, or else in the working directory. */
  registry?: string;
  /** Variables to use in place of the `.env` file beside the suite. */
  dotEnv?: Record<string, string>;
}

/**
 * Reads a driftgate, promptdiff or promptfoo file, with the prompts and datasets that it names. Throws an `InputError`
 * that holds every problem found, each with its position.
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal((await loadSuite("examples/demo/driftgate.yaml")).project, "support");
 * ```
 */
export async function loadSuite(file: string, options: LoadOptions = {}): Promise<Suite> {
  const path = absolutePath(file);
  const dir = dirname(path);
  const source = parseYaml(readText(path, "suite"), displayPath(path));
  const env = options.dotEnv ?? await readEnvFile(join(dir, ".env"));
  const suite = isPromptfoo(source.value)
    ? await (await import("./promptfoo/load.ts")).loadPromptfooSuite(source, path, env, options)
    : await buildSuite(source, dir, options.registry, env);
  checkSlices(suite, source);
  return { ...suite, file: path, env: { ...suite.env, ...env } };
}
