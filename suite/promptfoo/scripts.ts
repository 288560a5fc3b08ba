import { compileScript, type Script, scriptFile } from "../../base/lang/script.ts";
import { messageOf } from "../../base/model/errors.ts";
import type { ConfigNode } from "./config_node.ts";

/** The JavaScript at `node`, if there is any. */
export function scriptIn(node: ConfigNode, parameters: string[]): Script | undefined {
  const code = node.text();
  if (code === undefined) return undefined;
  const file = scriptFile(code);
  if (file) node.pathOf(file.path);
  try {
    return compileScript(code, parameters, node.dir);
  } catch (error) {
    return node.fail(`in ${node.name}, ${messageOf(error)}`);
  }
}

/** The code of an output's `transform`, once it is known to compile. It may also be a Python file. */
export function transformIn(node: ConfigNode): string | undefined {
  const file = scriptFile(node.text() ?? "");
  if (file?.path.endsWith(".py")) node.pathOf(file.path);
  else scriptIn(node, ["output", "context"]);
  return node.text();
}
