import { dirname } from "node:path";
import { readText } from "../base/host/files.ts";
import { absolutePath, displayPath } from "../base/host/paths.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { isObject } from "../base/model/json.ts";
import { Part } from "../suite/part.ts";
import { Problems } from "../suite/problems.ts";
import { mcpOf, usesStubs } from "../suite/stubs/stubs.ts";
import { readTargets } from "../suite/targets.ts";

/** What a new case may hold, so that the suite still loads and runs it. */
export interface Fit {
  takesTurns: boolean;
  /** Why this tool can have no stub, if so. Empty where nothing calls a tool, and so none is missed. */
  whyNoStub(tool: string): string | undefined;
}

export const PROMPTFOO_FIT: Fit = { takesTurns: false, whyNoStub: () => "" };

/** Only the targets are read, since a suite that has no case yet does not load. */
export async function fitOf(suiteFile: string | undefined): Promise<Fit> {
  if (suiteFile === undefined) return { takesTurns: true, whyNoStub: () => undefined };
  const path = absolutePath(suiteFile);
  const root = Part.of(parseYaml(readText(path, "suite"), displayPath(path)));
  const targets = await readTargets(root, { dir: dirname(path), problems: new Problems() });
  const live = targets.filter(({ kind }) => kind !== "trace");
  const unable = live.find((target) => !usesStubs(target));
  const hasRealServer = live.some((target) => isObject(mcpOf(target)));
  const declared = targets.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
  return {
    takesTurns: live.length > 0 || targets.length === 0,
    whyNoStub(tool) {
      if (live.length === 0) return "";
      if (unable) return `the target "${unable.label}" cannot use stubs, so its own tools will really fire`;
      if (!hasRealServer && !declared.includes(tool)) return 'no target declares such a tool under "tools"';
    },
  };
}
