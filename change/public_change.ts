// A change document names cases, slices and assertions by their text, which may be private. Reports that others read
// (a CI log, a comment, JUnit and SARIF) are made from a copy with public names in place of those.
import type { CaseChange, Change, Group } from "./types.ts";

/** A variable's value is input, but a language code like `fr` or `pt-BR` tells nothing about anybody. */
const LANGUAGE_CODE = /^[a-z]{2}([-_][a-z]{2,4})?$/i;

/** The type of an assertion, and the tool that it is about. Tools' names are public. */
const PUBLIC_START = /^(?:not_)?tool_\w+ "[\w.-]+"|^recorded outcome$|^\w*/;

const IN_TURN = / in turn \d+$/;

/** A field's name, like `address2`, or a place in a list. Any other key, such as an email or an id, is data. */
const FIELD_NAME = /^(?:[\p{L}_$][\p{L}_-]*\d{0,2}[\p{L}_-]*|\d{1,3})$/u;

/** The path and the key in what a JSON Schema says of a call's arguments. */
const PATH_IN_VIOLATION = /(?<=got invalid arguments: )(?!the value must )[^]*(?= must )|(?<= \(")[^]*(?="\)$)/g;

const HIDDEN = "(hidden)";

/** An assertion's label without its values, like `not_contains` or `contains in turn 2`. */
export function publicLabel(label: string): string {
  return label.match(PUBLIC_START)![0] + (label.match(IN_TURN)?.[0] ?? "");
}

/** An argument's path, or like `amounts.*` where it leads through a mapping whose keys are data. */
export function publicPath(path: string): string {
  const keys = path.split(".");
  if (path === "" || keys.every((key) => FIELD_NAME.test(key))) return path;
  // Data may hold dots, so the keys before the one that gave it away may be part of it.
  return keys.length > 1 && FIELD_NAME.test(keys[0]) ? `${keys[0]}.*` : "*";
}

export function publicPaths(paths: string[]): string[] {
  return [...new Set(paths.map(publicPath))];
}

/** The same document with nothing private in its names. Its lists keep their order. Arguments and results stay. */
export function publicChange(change: Change): Change {
  const ids = publicIds(change.cases);
  const variables = change.candidate.sliced_variables ?? [];
  const cases = change.cases.map((one) => publicCase(one, ids.get(one.id) ?? one.id, variables));
  const copy: Record<string, unknown> = {
    ...change,
    ...withPublicPaths(change),
    cases,
    slices: publicSlices(change, cases, variables),
  };
  for (const [name, items] of Object.entries(copy)) {
    if (ids.size === 0 || !isListAboutCases(items)) continue;
    copy[name] = items.map((item) => ({ ...item, case_id: ids.get(item.case_id) ?? item.case_id }));
  }
  return copy as Change;
}

/** The lists that name arguments. One that hides nothing stays the same list. */
function withPublicPaths(change: Change): Partial<Change> {
  const rewritten = <T, K extends keyof T>(items: T[], field: K, rewrite: (value: T[K]) => T[K]): T[] =>
    items?.some((item) => `${rewrite(item[field])}` !== `${item[field]}`)
      ? items.map((item) => ({ ...item, [field]: rewrite(item[field]) }))
      : items;
  return {
    drifts: rewritten(change.drifts, "paths", publicPaths),
    violations: rewritten(change.violations, "message", (message) => message.replace(PATH_IN_VIOLATION, publicPath)),
    arguments: rewritten(change.arguments!, "path", publicPath),
    baseline_arguments: rewritten(change.baseline_arguments!, "path", publicPath),
  };
}

function isListAboutCases(value: unknown): value is { case_id: string }[] {
  return Array.isArray(value) && value[0]?.case_id !== undefined;
}

function publicIds(cases: CaseChange[]): Map<string, string> {
  const named = cases.filter(({ public_name }) => public_name !== undefined);
  if (named.length === 0) return new Map();
  const distinct = numberRepeats(cases.filter(({ public_name }) => public_name === undefined).map(({ id }) => id));
  return new Map(named.map(({ id, public_name }) => [id, distinct(public_name!)]));
}

function publicCase(one: CaseChange, id: string, variables: string[]): CaseChange {
  const { baseline, candidate } = one;
  const hasLabels = candidate?.failed.length || baseline?.failed.length || one.dropped.length;
  const hidden = variables.filter((key) => key in one.metadata && isPrivate(one.metadata[key]));
  if (id === one.id && !hasLabels && !one.not_applied && hidden.length === 0) return one;

  const distinct = numberRepeats();
  const labels = new Map<string, string>();
  const relabel = (label: string) => labels.getOrInsertComputed(label, () => distinct(publicLabel(label)));
  const copy = { ...one, id };
  if (candidate?.failed.length) copy.candidate = { ...candidate, failed: candidate.failed.map(relabel) };
  if (baseline?.failed.length) copy.baseline = { ...baseline, failed: baseline.failed.map(relabel) };
  copy.dropped = one.dropped.map(relabel);
  // After a colon come a loader's words, which can quote the case.
  if (one.not_applied) copy.not_applied = one.not_applied.split(/: |\n/)[0];
  for (const key of hidden) copy.metadata = { ...copy.metadata, [key]: HIDDEN };
  return copy;
}

/** A slice by a variable is named after one of its cases, like `plan=(as in cases.csv:4)`. */
function publicSlices({ slices, cases }: Change, publicCases: CaseChange[], variables: string[]): Group[] {
  const firstCase = new Map<string, string>();
  for (const key of variables) {
    for (const [index, { metadata }] of cases.entries()) {
      for (const value of [metadata[key]].flat()) firstCase.getOrInsert(`${key}=${value}`, publicCases[index].id);
    }
  }
  return slices.map((slice) => {
    if (!variables.includes(slice.key) || !isPrivate(slice.value)) return slice;
    const value = `(as in ${firstCase.get(slice.id)})`;
    return { ...slice, id: `${slice.key}=${value}`, value };
  });
}

function isPrivate(value: unknown): boolean {
  return !LANGUAGE_CODE.test(String(value));
}

/** Gives back each name, as `NAME (2)` if it was seen before. */
function numberRepeats(taken: string[] = []): (name: string) => string {
  const uses = new Map(taken.map((name) => [name, 1]));
  return (name) => {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use === 1 ? name : `${name} (${use})`;
  };
}
