import { anchored, scriptDigest } from "../../assertions/scripts.ts";
import { fingerprint } from "../../base/model/digest.ts";
import { functionReference } from "../function_file.ts";
import type { Target } from "../types.ts";

/** Covers the settings and the code of a script, command or URL that grades, and not the folder that holds them. */
export function graderDigest(target: Target, dir: string): string {
  const digestOf = (code: string): string => scriptDigest(anchored(code, dir));
  if (target.kind === "http") {
    const { url, method, headers, body, response: { transform } } = target;
    return fingerprint([url, method, headers, body, transform && digestOf(transform)]);
  }
  if (target.kind === "agent") {
    const scripts = target.command.filter((word) => functionReference(word)).map((word) => digestOf(`file://${word}`));
    return fingerprint([target.command, target.args, scripts]);
  }
  return fingerprint("code" in target && [target.adapter?.digest, digestOf(`file://${target.code.path}`)]);
}
