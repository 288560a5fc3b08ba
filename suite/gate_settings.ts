import { dirname, resolve } from "node:path";
import * as v from "valibot";
import { displayPath } from "../base/host/paths.ts";
import { filledText } from "../base/lang/value_shapes.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import type { ToolDeclaration } from "../base/model/target_info.ts";
import { isPack } from "../base/model/text.ts";
import { isPromptfoo } from "./dialect.ts";
import { Part } from "./part.ts";
import { settingsShape, toolsShape } from "./shape.ts";

/** What a suite contributes to a verdict. */
export interface GateSettings {
  /** A built-in pack or an absolute path. */
  policy?: string;
  /** By target label. Absent for a promptfoo config, which may keep them in other files. */
  tools?: Record<string, ToolDeclaration[]>;
  slices?: string[];
  ignore_args: string[];
}

/** Reads no other file, so the text may come from another commit. */
export function readGateSettings(text: string, path: string): GateSettings {
  const suite = Part.of(parseYaml(text, displayPath(path)));
  // A misspelt `policy` must not pass for an absent one.
  const native = isPromptfoo(suite.value) ? undefined : suite.parse(settingsShape);
  const { slices, ignore_args } = suite.parse(v.object(v.pick(settingsShape, ["slices", "ignore_args"]).entries));
  const toolsOf = (label: string) => readTools(suite.get("targets").get(label).get("tools")) ?? [];
  const tools = native && Object.fromEntries(Object.keys(native.targets ?? {}).map((label) => [label, toolsOf(label)]));
  return { policy: readPolicy(suite, dirname(path)), tools, slices, ignore_args };
}

export function readPolicy(suite: Part, dir: string): string | undefined {
  if (suite.get("policy").value === undefined) return undefined;
  const policy = suite.get("policy").parse(filledText);
  return isPack(policy) ? policy : resolve(dir, policy);
}

/** No list opts out of the tool contract. An empty one allows no tool. */
export function readTools(list: Part): ToolDeclaration[] | undefined {
  if (list.value === undefined) return undefined;
  const tools = list.parse(toolsShape).map((tool) => typeof tool === "string" ? { name: tool } : tool);
  const seen = new Set<string>();
  tools.forEach(({ name }, index) => {
    if (seen.has(name)) list.get(index).fail(`the tool "${name}" is declared twice`, "keep one of the two");
    seen.add(name);
  });
  return tools;
}
