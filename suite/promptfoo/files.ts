import { filesMatching, isGlob, readText } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import { isObject, type Json } from "../../base/model/json.ts";
import { withLineFeeds } from "../../base/model/text.ts";
import { type ConfigNode, isFileReference } from "./config_node.ts";

/** Code that promptfoo would run to get a prompt, a variable or tests. It may end in `:function`. */
const SCRIPT = /\.([cm]?[jt]s|py|rb|sh)(:[\w.$]+)?$/;

/** The files that a path or glob names, in order. It is an error that there are none, or that they are scripts. */
export async function filesOf(name: string, node: ConfigNode, role: string): Promise<string[]> {
  const pattern = name.replace(/^file:\/\//, "");
  if (/^\w+:\/\//.test(pattern)) node.unsupported(`loading ${role} from "${pattern}"`, "save it in a file");
  if (SCRIPT.test(pattern)) {
    node.unsupported(`making ${role} with the script "${pattern}"`, "save what it makes in a file");
  }
  if (!isGlob(pattern)) return [node.pathOf(pattern)];
  // As in promptfoo, a folder that matches does not bring its files.
  const paths = await filesMatching(pattern, node.dir, { expandDirectories: false });
  if (paths.length === 0) node.fail(`no file matches "${pattern}"`, `paths start at "${displayPath(node.dir)}"`);
  return paths;
}

/** A text file, with the same line ends on every system. */
export function textIn(path: string): string {
  return withLineFeeds(readText(path, "file"));
}

/** A value with each `file://PATH` in it replaced by that file's data or text. */
export function withFiles(value: Json, node: ConfigNode): Json {
  if (Array.isArray(value)) return value.map((item) => withFiles(item, node));
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withFiles(member, node)]));
  }
  if (!isFileReference(value)) return value;
  if (SCRIPT.test(value)) {
    node.unsupported(`making ${node.name} with the script "${value}"`, "write the value out");
  }
  const path = node.pathOf(value);
  return /\.(ya?ml|json)$/i.test(path) ? node.open(path).value ?? null : textIn(path).trim();
}
