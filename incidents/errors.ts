import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";

/** `path` is the dataset, where that is at fault. */
export function cannotAdd(reason: string, help?: string, path?: string): InputError {
  return new InputError({ file: path && displayPath(path), message: `Cannot add a case: ${reason}`, help });
}
