import { basename } from "node:path";
import type { Source } from "../base/lang/yaml.ts";
import { isObject } from "../base/model/json.ts";

/** promptfoo's configs are told by content. One key of our own decides, so that a stray `tests` gets our error. */
export function isPromptfoo(value: unknown): boolean {
  if (!isObject(value) || "cases" in value || isObject(value.targets)) return false;
  const hasPromptList = "prompts" in value && !isObject(value.prompts);
  return hasPromptList || ["providers", "tests", "defaultTest", "scenarios"].some((key) => key in value);
}

/** promptdiff's configs are native ones, but for one habit: a provider that names no type is the mock. */
export function isPromptdiff({ file, value }: Source): boolean {
  return /promptdiff/i.test(basename(file)) || (isObject(value) && isObject(value.prompts));
}
