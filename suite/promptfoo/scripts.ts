import { compileScript, type Script, scriptFile } from "../../base/lang/script.ts";
import { messageOf } from "../../base/model/errors.ts";
import type { Written } from "./written.ts";

/** The JavaScript at `written`, if there is any. */
export function scriptIn(written: Written, parameters: string[]): Script | undefined {
  const code = written.text();
  if (code === undefined) return undefined;
  const file = scriptFile(code);
  if (file) written.pathOf(file.path);
  try {
    return compileScript(code, parameters, written.dir);
  } catch (error) {
    return written.fail(`in ${written.name}, ${messageOf(error)}`);
  }
}

/** The code of an output's `transform`, once it is known to compile. It may also be a Python file. */
export function transformIn(written: Written): string | undefined {
  const file = scriptFile(written.text() ?? "");
  if (file?.path.endsWith(".py")) written.pathOf(file.path);
  else scriptIn(written, ["output", "context"]);
  return written.text();
}
