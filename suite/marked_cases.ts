import { compileAssertion } from "../assertions/compile.ts";
import { ASSERTION_KINDS, parseType } from "../assertions/kinds.ts";
import type { Assertion, AssertionSpec } from "../assertions/types.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import { suggest } from "../base/model/nearest.ts";
import type { MarkedRow } from "./marks.ts";
import type { Case, Suite } from "./types.ts";

/** Which of a suite's graders the marks are set beside. */
export interface GraderChoice {
  /** In place of the suite's graders. */
  rubric?: string;
  /** Only those of this type, or with this `metric`. */
  only?: string;
}

/**
 * Each row as a case that is held only to graders: those of the suite's case that it names, or else those that all of
 * the suite's cases have.
 */
export async function markedCases(rows: MarkedRow[], suite: Suite, { rubric, only }: GraderChoice): Promise<Case[]> {
  const known = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  const namesCases = rows.some(({ id }) => known.has(id!));
  const shared = (suite.cases[0]?.assertions ?? suite.default_assertions).filter(({ id }) =>
    suite.cases.every(({ assertions }) => assertions.some((other) => other.id === id))
  );

  const cases: Case[] = [];
  for (const row of rows) {
    const fail = (reason: string, help?: string): never => {
      throw new InputError({ ...row.at, message: `Cannot calibrate: ${reason}`, help });
    };
    const original = known.get(row.id!);
    if (namesCases && row.id !== undefined && !original) {
      fail(`other rows name cases of the suite, which has no case "${row.id}"`, suggest(row.id, [...known.keys()]));
    }
    const value = rubric ?? row.rubric;
    const graders = (original?.assertions ?? shared).filter((one) => isGrader(one) && isNamed(one, only));
    const specs = value === undefined ? graders.map(({ spec }) => forRow(spec, row)) : [{ type: "llm_rubric", value }];
    if (specs.length === 0) {
      const kind = only === undefined ? "grader" : `grader called "${only}"`;
      const help = 'give --rubric TEXT, or name a case that has one in a column "case"';
      fail(original ? `the case "${original.id}" has no ${kind}` : `the suite's cases share no ${kind}`, help);
    }
    const compiling = Promise.all(specs.map((spec) => compileAssertion(spec, suite.dir)));
    const input = row.input ?? original?.input;
    const given = original ?? await suite.withShared({ input, variables: row.variables });
    cases.push({
      id: row.id ?? `line ${row.at.line}`,
      input,
      variables: { ...given.variables, ...row.variables },
      metadata: original?.metadata ?? {},
      prefix: given.prefix,
      suffix: given.suffix,
      assertions: await compiling.catch((error) => fail(messageOf(error))),
    });
  }
  return cases;
}

/** One about a single turn needs the conversation, which a row does not hold. */
function isGrader({ spec, grader_calls }: Assertion): boolean {
  return spec.turn === undefined && (grader_calls > 0 || ASSERTION_KINDS[parseType(spec.type).name]?.scored === true);
}

function isNamed({ spec }: Assertion, name: string | undefined): boolean {
  return name === undefined || spec.metric === name || parseType(spec.type).name === parseType(name).name;
}

/** With a weight of 0 it would pass everything. A row has no reply to find a context in, so it may bring its own. */
function forRow({ weight: _, context_transform, ...spec }: AssertionSpec, row: MarkedRow): AssertionSpec {
  return context_transform === undefined || "context" in row.variables ? spec : { ...spec, context_transform };
}
