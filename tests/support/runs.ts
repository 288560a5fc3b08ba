import { fingerprint } from "../../base/model/digest.ts";

/**
 * A finished Run, from its cases by id. A case is its samples, or `{samples, assertions, metadata, input}` with any other
 * field of a RunCase.
 *
 * - Samples are text, a letter each (`P` passed, `F` failed, `E` errored; lower case for a confirming one), or a list of
 *   such letters and of partial Outcomes. A sample with `failed` fails; `output` gives its digest; `calls` may be tool
 *   names or `[tool, args]`.
 * - An assertion is its label, which is also its id. One that starts with `not_` is a prohibition. The default is one
 *   assertion, `ok`; `F` fails the first.
 *
 * `header` is laid over a default one, and its `target` over an agent.
 */
export function runOf(cases, { target, ...header } = {}) {
  const built = Object.entries(cases).map(([id, spec]) => caseOf(id, spec));
  return {
    header: {
      id: "run",
      project: "project",
      created_at: "2027-01-01T00:00:00.000Z",
      target: { label: "agent", kind: "agent", settings: {}, ...target },
      repeats: 1,
      dataset_digest: "dataset",
      ignore_args: [],
      provenance: { driftgate: "test" },
      ...header,
    },
    cases: built.map(({ runCase }) => runCase),
    outcomes: built.flatMap(({ outcomes }) => outcomes),
    finished: true,
  };
}

/** A passing sample that made these calls. */
export function calling(...calls) {
  return { calls };
}

function caseOf(id, spec) {
  const { samples = "P", assertions = ["ok"], metadata = {}, input = id, ...rest } =
    typeof spec === "string" || Array.isArray(spec) ? { samples: spec } : spec;
  const outcomes = [...samples].map((sample, repeat) => outcomeOf(id, repeat, sample, assertions[0]));
  const runCase = {
    id,
    digest: fingerprint(input),
    metadata,
    assertions: assertions.map((label) => ({ id: label, label, ...label.startsWith("not_") && { prohibition: true } })),
    samples: outcomes.filter(({ confirming }) => !confirming).length,
    ...rest,
  };
  return { runCase, outcomes };
}

function outcomeOf(case_id, repeat, sample, assertion) {
  const { output, calls, failed = [], ...rest } = typeof sample === "string" ? ofLetter(sample, assertion) : sample;
  return {
    case_id,
    repeat,
    passed: failed.length === 0,
    failed,
    output_digest: output === undefined ? undefined : fingerprint(output),
    calls: calls?.map((call) => typeof call === "string" ? { tool: call } : { tool: call[0], args: call[1] }),
    models: [],
    providers: [],
    ...rest,
  };
}

function ofLetter(letter, assertion) {
  const result = { P: {}, F: { failed: [assertion] }, E: { passed: undefined } }[letter.toUpperCase()];
  return letter === letter.toUpperCase() ? result : { ...result, confirming: true };
}
