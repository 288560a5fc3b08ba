import { basename, dirname, extname, join } from "node:path";
import { editText } from "../base/host/edit_file.ts";
import { exists, readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { writeNew } from "../base/host/write_files.ts";
import { addListItem, setText } from "../base/lang/yaml_edit.ts";
import { InputError } from "../base/model/errors.ts";
import { MAX_POLICY_BYTES } from "../policy/layers.ts";
import type { Waiver } from "./waivers.ts";

/** Adds exceptions to a policy file. All that was there stays as it was typed. */
export async function addWaivers(policyFile: string, waivers: Waiver[]): Promise<void> {
  await editText(policyFile, "policy", (text) => withWaivers(text, policyFile, waivers));
}

/** Starts a policy that is `pack` with these exceptions, has the suite use it, and returns its path. */
export async function startPolicy(suiteFile: string, pack: string, waivers: Waiver[]): Promise<string> {
  const name = `${basename(suiteFile, extname(suiteFile))}.policy.yaml`;
  const path = join(dirname(suiteFile), name);
  const byHand = `add "policy: ${name}" to the suite`;
  if (exists(path)) throw cannotWrite(path, "it exists, but the suite does not use it", `${byHand}, or delete it`);
  const naming = (suite: string): string => {
    const edited = setText(suite, suiteFile, "policy", name);
    if (edited !== undefined) return edited;
    throw cannotWrite(suiteFile, "its layout cannot be edited safely", `write an empty ${name}, and ${byHand}`);
  };
  // A suite that cannot be edited must not be left with a policy that it does not use.
  naming(readText(suiteFile, "suite"));
  writeNew(path, withWaivers(`version: 1\nextends: [${pack}]\n`, path, waivers));
  await editText(suiteFile, "suite", naming);
  return path;
}

function withWaivers(text: string, file: string, waivers: Waiver[]): string {
  const edited = addListItem(text, file, "exceptions", ...waivers);
  if (edited === undefined) {
    throw cannotWrite(file, "its layout cannot be edited safely", 'write "exceptions" as a plain list, with no alias');
  }
  if (new TextEncoder().encode(edited).length > MAX_POLICY_BYTES) {
    throw cannotWrite(file, "they would make the policy too large", "choose fewer with --rule or --subject");
  }
  return edited;
}

function cannotWrite(file: string, reason: string, help: string): InputError {
  return new InputError({ file: displayPath(file), message: `Cannot write the waivers: ${reason}`, help });
}
