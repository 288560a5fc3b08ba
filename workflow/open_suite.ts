import { workingFolder } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { findSuite } from "../suite/find_suite.ts";
import { type LoadOptions, loadSuite } from "../suite/load_suite.ts";
import type { Suite } from "../suite/types.ts";

/** Loads the suite that `config` names, or else the one in the working directory. */
export function openSuite({ config, registry, dry }: { config?: string } & LoadOptions): Promise<Suite> {
  const file = config ?? findSuite(workingFolder());
  if (file === undefined) {
    throw new InputError({
      message: "Cannot find a suite: this folder has no driftgate.yaml, promptdiff.config.yml or promptfooconfig.yaml",
      help: 'name one with -c FILE, or write one with "driftgate init"',
    });
  }
  return loadSuite(file, { registry, dry });
}
