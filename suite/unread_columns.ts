import type { Assertion } from "../assertions/types.ts";
import type { Problems } from "./problems.ts";
import type { Suite, Target } from "./types.ts";

const CHECK_NAME =
  /^(expected|must|should)(?![a-z])|^(rubric|criteria|ground.?truth|(ideal|correct|reference).?answer)$/i;
const INPUT_NAME = /^((user|customer).?)?(question|query|message|prompt|utterance|input)s?$/i;

/** The parts of a template that are not literal text. */
const TAGS = /\{[{%][^]*?(?:[}%]\}|$)|\$\{[^}]*/g;
/** Code that takes all of the variables at once, or that is kept in a file, may read any. */
const READS_ANY = /\b(variables|vars|case)\b(?!\s*\.)|^file:\/\//m;

/** What a dialect calls things, and what else of it reads variables. */
interface Dialect {
  /** How to make a column a check. */
  check: string;
  /** What a metadata column's name starts with. */
  metadata: string;
  /** A column named `input` is sent unasked. Another tool's file that it runs is never refused for a column. */
  isNative?: true;
  /** Templates that were filled while loading. */
  templates?: Iterable<string>;
}

/**
 * Warns of each dataset column that nothing reads. Refuses one that plainly holds the question, which is then never
 * asked, or the only check.
 */
export function checkColumns(suite: Suite, problems: Problems, dialect: Dialect): void {
  if (problems.columns.size === 0) return;
  const { targets, cases, slices = [] } = suite;
  const sending = targets.flatMap(codeOfTarget).join("\n");
  // A recorded trace may hold what its columns describe.
  const takesAll = targets.some((target) =>
    target.kind === "http" ? target.body === undefined && target.method !== "GET" : target.kind !== "prompt"
  );
  const asks = takesAll || [...problems.columns.keys()].some((name) => INPUT_NAME.test(name) && reads(sending, name));
  let grading: string | undefined;

  for (const [name, locate] of problems.columns) {
    if (slices.includes(name) || reads(sending, name) || (takesAll && !CHECK_NAME.test(name))) continue;
    const holders = cases.filter(({ variables }) => (variables[name] ?? "") !== "");
    if (holders.length === 0) continue;
    if (dialect.isNative && !asks && INPUT_NAME.test(name) && holders.every(({ input }) => input === undefined)) {
      const help = `did you mean "input"? Or use it in a prompt, or name it "variables.${name}" to keep it unsent`;
      problems.add(locate(), `the cases have no input, and no prompt uses the column "${name}"`, help);
      continue;
    }
    if (reads(grading ??= codeOfGrading(suite, dialect), name)) continue;
    const isCheck = CHECK_NAME.test(name);
    if (dialect.isNative && isCheck && !takesAll && holders.every(({ assertions }) => assertions.length === 0)) {
      problems.add(locate(), `the cases have no assertion, and nothing reads the column "${name}"`, dialect.check);
      continue;
    }
    problems.warnings.push({
      ...locate(),
      message: isCheck
        ? `The column "${name}" checks nothing: no assertion reads it`
        : `The column "${name}" is a variable that no prompt, assertion or slice reads`,
      help: isCheck
        ? dialect.check
        : `use it in a prompt, list it under "slices", or name it "${dialect.metadata}${name}"`,
    });
  }
  problems.throwAny();
}

function reads(code: string, name: string): boolean {
  return READS_ANY.test(code) || new RegExp(`(?<!\\w)${RegExp.escape(name)}(?!\\w)`, "i").test(code);
}

function codeOfTarget(target: Target): string[] {
  const code = [target.transform, ..."prompt" in target ? tagsIn(target.prompt?.text) : []];
  if (target.kind === "http") {
    code.push(target.response.transform, ...tagsIn([target.url, target.headers, target.body]));
  }
  if (target.kind === "trace") code.push(...tagsIn(target.file));
  if (target.kind === "prompt") {
    for (const { when, output } of target.provider.responses ?? []) code.push(when, ...tagsIn(output));
  }
  return code.filter((text) => text !== undefined);
}

function codeOfGrading({ cases }: Suite, { templates = [] }: Dialect): string {
  const code = new Set(tagsIn([...templates]));
  const add = (spec: Assertion["spec"]): void => {
    for (const tag of tagsIn(spec)) code.add(tag);
    if (/(cel|javascript|python)$/.test(spec.type)) code.add(String(spec.value));
    if (spec.transform) code.add(String(spec.transform));
    (spec.assert as Assertion["spec"][] | undefined)?.forEach(add);
  };
  for (const { spec } of new Set(cases.flatMap(({ assertions }) => assertions))) add(spec);
  for (const { transform } of cases) if (transform) code.add(transform);
  return [...code].join("\n");
}

function tagsIn(value: unknown): string[] {
  if (typeof value === "string") return value.match(TAGS) ?? [];
  return value instanceof Object ? Object.values(value).flatMap(tagsIn) : [];
}
