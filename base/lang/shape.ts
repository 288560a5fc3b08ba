import * as v from "valibot";
import { type Diagnostic, InputError } from "../model/errors.ts";
import { nearest, suggest } from "../model/nearest.ts";
import { clip } from "../model/text.ts";
import type { Path, Source } from "./yaml.ts";

type Issue = v.BaseIssue<unknown>;

/** A mapping with just these keys. Its message lists them, for the suggestion that an unknown key gets. */
export function fields<const Entries extends v.ObjectEntries>(entries: Entries): v.StrictObjectSchema<Entries, string> {
  return v.strictObject(entries, Object.keys(entries).join(" "));
}

/**
 * Checks `value`, which stands at `path` in `source`, and throws every problem at once. `action` starts each message,
 * like "Cannot load suite". A `v.check` words its own reason; text after a line break in it is the help.
 */
export function parseShape<T>(
  shape: v.GenericSchema<unknown, T>,
  source: Source,
  action: string,
  path: Path = [],
  value: unknown = source.value,
): T {
  const result = v.safeParse(shape, value);
  if (result.success) return result.output;
  const problems = result.issues.slice(0, 100).flatMap((issue) => explain(issue, path));
  throw new InputError(problems.map(({ path, part, message, help }): Diagnostic => ({
    ...source.locate(path, part),
    message: `${action}: ${message}`,
    help,
  })));
}

/** Like `parseShape`, for a value that stands in no file. It throws the first problem, for the caller to place. */
export function parseUnplaced<T>(shape: v.GenericSchema<unknown, T>, value: unknown): T {
  const result = v.safeParse(shape, value);
  if (result.success) return result.output;
  const [{ message, help }] = result.issues.flatMap((issue) => explain(issue, []));
  throw new Error(help ? `${message} (${help})` : message);
}

interface Problem {
  path: Path;
  part?: "key";
  message: string;
  help?: string;
}

function explain(issue: Issue, above: Path): Problem[] {
  const path = [...above, ...(issue.path ?? []).map((step) => step.key as string | number)];
  // Of a union's choices, the one that got inside the value is the one that the author meant.
  const deeper = issue.issues?.filter((inner) => inner.path || inner.kind === "validation") ?? [];
  if (deeper.length > 0) return deeper.flatMap((inner) => explain(inner, path));

  const last = issue.path?.at(-1);
  if (issue.type === "strict_object" && last?.origin === "key") return explainKey(issue, last.input, path);
  const name = nameOf(path);
  if (issue.kind === "validation") {
    if (issue.type !== "check" && issue.type !== "raw_check" && /^Invalid \w+:/.test(issue.message)) {
      return [{ path, message: `${name} ${boundOf(issue)}` }];
    }
    const [message, help] = issue.message.split("\n");
    return [{ path, message, help }];
  }
  const choices = Array.from(issue.expected?.matchAll(/"([^"]*)"/g) ?? [], (choice) => choice[1]);
  if (choices.length > 0 && (typeof issue.input === "string" || issue.input === undefined)) {
    const message = issue.input === undefined ? `${name} is missing` : `${name} cannot be ${kindOf(issue.input)}`;
    return [{ path, message, help: suggest(issue.input ?? "", choices) }];
  }
  const wanted = (issue.expected ?? "").replace(/[()]/g, "").split(" | ").map((kind) => KINDS[kind] ?? kind);
  const needsQuotes = wanted.includes("text") && ["number", "boolean"].includes(typeof issue.input);
  return [{
    path,
    message: `${name} must be ${[...new Set(wanted)].join(" or ")}, not ${kindOf(issue.input)}`,
    help: needsQuotes ? "put it in quotes" : undefined,
  }];
}

function explainKey(issue: Issue, holder: unknown, path: Path): Problem[] {
  const parent = path.slice(0, -1);
  if (Array.isArray(holder)) return [{ path: parent, message: `${nameOf(parent)} must be a mapping, not a list` }];
  const known = issue.message.split(" ");
  const unknown = Object.keys(holder as object).filter((key) => !known.includes(key));
  if (issue.expected === "never") {
    return unknown.map((key) => ({
      path: [...parent, key],
      part: "key",
      message: `unknown key "${key}"`,
      help: suggest(key, known),
    }));
  }
  const missing = String(path.at(-1));
  if (unknown.some((key) => nearest(key, known) === missing)) return [];
  return [{ path, message: `"${missing}" is missing`, help: `add "${missing}" here` }];
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  Array: "a list",
  Object: "a mapping",
};

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string" ? `"${clip(value, 60)}"` : String(value);
}

function nameOf(path: Path): string {
  const last = path.at(-1);
  if (last === undefined) return "the file";
  return typeof last === "number" ? `item ${last + 1} of ${nameOf(path.slice(0, -1))}` : `"${last}"`;
}

function boundOf({ type, requirement, input, expected }: Issue): string {
  if (type === "integer" || type === "safe_integer") return `must be a whole number, not ${input}`;
  if (type === "min_value") return `must be at least ${requirement}, not ${input}`;
  if (type === "max_value") return `must be at most ${requirement}, not ${input}`;
  if (type === "non_empty" || (type === "min_length" && requirement === 1)) return "must not be empty";
  return `must satisfy ${type.replaceAll("_", " ")} ${expected ?? ""}`.trimEnd();
}
