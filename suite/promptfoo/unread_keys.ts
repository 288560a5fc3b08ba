import { type Diagnostic, InputError } from "../../base/model/errors.ts";
import { nearest, suggest } from "../../base/model/nearest.ts";
import { LOADING } from "../problems.ts";
import type { ConfigNode } from "./config_node.ts";

/** What the keys of one kind of mapping mean. */
export interface KeyRules {
  /** Like `a test`. */
  place: string;
  /** They are honoured. */
  read: readonly string[];
  /** promptfoo reads them, and they change no result. */
  idle?: readonly string[];
  /** They change promptfoo's results, and cannot run here. */
  refused?: readonly string[];
  /** Those of `read` that only pace a run. A key that is nearly one of them gets a warning. */
  pacing?: readonly string[];
  /** promptfoo ignores them, and they are no slips, however like another key they look. */
  ignored?: readonly string[];
  /** promptfoo ignores them, but their author counts on a check or an address. `help` says where those belong. */
  misplaced?: { keys: RegExp; help: string };
}

/** People leave notes for each other under these keys, anywhere. */
export const NOTES = [
  ...["id", "name", "label", "title", "description", "tags", "category"],
  ...["comment", "note", "notes", "reason", "message", "metadata"],
];

/**
 * Refuses each key that would change a result and is not honoured, and each that is nearly one that would. promptfoo
 * ignores the rest: they get one warning, however often they are written.
 */
export function checkKeys(node: ConfigNode, rules: KeyRules, warnings: Diagnostic[]): void {
  const errors: Diagnostic[] = [];
  for (const key of node.keys()) {
    if (rules.read.includes(key) || rules.idle?.includes(key)) continue;
    const member = node.member(key);
    if (member.isEmpty) continue;
    const refusal = refusalOf(key, rules);
    const message = `The key "${key}" has no effect in ${rules.place}, here or in promptfoo`;
    if (refusal) errors.push({ ...member.locate("key"), message: `${LOADING}: ${refusal.reason}`, help: refusal.help });
    else if (!NOTES.includes(key) && !warnings.some((warning) => warning.message === message)) {
      warnings.push({ ...member.locate("key"), message, help: suggest(key, rules.pacing ?? []) });
    }
  }
  if (errors.length > 0) throw new InputError(errors);
}

function refusalOf(key: string, rules: KeyRules): { reason: string; help: string } | undefined {
  const { place, read, refused = [], misplaced } = rules;
  if (refused.includes(key)) {
    return { reason: `"${key}" is not supported in ${place}`, help: "remove it, or keep that part in promptfoo" };
  }
  if (NOTES.includes(key) || rules.ignored?.includes(key)) return undefined;
  const meant = nearest(key, [...read, ...refused]);
  if (meant && rules.pacing?.includes(meant)) return undefined;
  const help = meant ? `did you mean "${meant}"?` : misplaced?.keys.test(key) && misplaced.help;
  return help ? { reason: `unknown key "${key}" in ${place}`, help } : undefined;
}
