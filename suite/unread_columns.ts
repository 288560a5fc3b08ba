import { codeOfAssertion, codeOfTarget, reads, tagsIn } from "./exam/variable_use.ts";
import type { Problems } from "./problems.ts";
import type { Suite } from "./types.ts";

const CHECK_NAME =
  /^(expected|must|should)(?![a-z])|^(rubric|criteria|ground.?truths?|(ideal|correct|reference|golden).?(answer|output))$/i;
const INPUT_NAME = /^((user|customer).?)?(question|query|message|prompt|utterance|input)s?$/i;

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
 * asked, or a check, which is then never made.
 */
export function checkColumns(suite: Suite, problems: Problems, dialect: Dialect): void {
  if (problems.columns.size === 0) return;
  const { targets, cases, slices = [] } = suite;
  const sending = targets.map(codeOfTarget).join("\n");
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
    if (dialect.isNative && isCheck) {
      const help =
        `${dialect.check}. To keep it unchecked, name it "${dialect.metadata}${name}" or "variables.${name}"`;
      problems.add(locate(), `the column "${name}" checks nothing, as no assertion reads it`, help);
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

function codeOfGrading({ cases }: Suite, { templates = [] }: Dialect): string {
  const assertions = new Set(cases.flatMap((testCase) => testCase.assertions));
  const transforms = cases.map(({ transform }) => transform);
  const code = [
    ...tagsIn([...templates]),
    ...Array.from(assertions, ({ spec }) => codeOfAssertion(spec)),
    ...transforms,
  ];
  return [...new Set(code)].join("\n");
}
