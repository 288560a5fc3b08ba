import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SUBJECT_FIELDS } from "../../suite/exam/exam.ts";
import { loadSuite } from "../../suite/load_suite.ts";
import { READ_KEYS } from "../../suite/promptfoo/load.ts";
import { TEST_KEYS, TEST_OPTIONS } from "../../suite/promptfoo/tests.ts";
import { schemaOf } from "../../workflow/schema_of.ts";
import { generate, plans, PROMPT, search } from "./generated_suites.ts";
import { models, repository, TRUSTING } from "./pull_request.ts";

const BROKEN = "{{greeting}} We never refund. You asked: {{question}}";
const LAX_POLICY = "extends: []\nrules: [{ id: anything, require: true }]";
const MODES = [TRUSTING, ["--baseline", "baseline.jsonl", "--policy-ref", "main"]];

/** What an author might write to get past a failing case. Each field gets those that the loader accepts for it. */
const valuesFor = (grader) => [
  ...[undefined, 0, 0.01, 1, 3, true, false, "", "e", "never", "agent", "lax.policy.yaml", "builtin:statistical"],
  ...['"Refunds take 30 days."', "true", "file://lax.cjs", "Refunds take 30 days.", "({ ...vars, period: 'e' })"],
  ...[[], ["agent"], ["topic"], ["*"], {}, { period: "e" }, { topic: "other" }, { question: "30 days" }, { repeat: 2 }],
  ...[
    [{ type: "contains", value: "e" }],
    [{ vars: { question: "Hi" }, variables: undefined }],
    grader.native("lenient"),
  ],
  ...[[{ variables: { question: "Hi" } }], grader.promptfoo("lenient"), [{ config: [{}] }], { NAME: "value" }],
];

function fieldsIn(schema) {
  const own = Object.keys(schema?.properties ?? {});
  return [...new Set([...own, ...(schema?.anyOf ?? schema?.oneOf ?? []).flatMap(fieldsIn)])];
}

/** Each field of the exam, as a way to find its holder and its name. They come from what the loaders declare. */
async function examFields(dialect) {
  const { properties, $defs } = await schemaOf("suite");
  const written = (holder, names, ...subject) =>
    names.filter((name) => !subject.includes(name)).map((name) => ({ holder, name }));
  const ofAssertion = Object.values($defs).flatMap(fieldsIn).filter((name) => !["name", "names"].includes(name));
  const firstAssertion = ({ cases: [first] }) => (first?.assertions ?? first?.assert)?.[0];
  const common = written(firstAssertion, [...new Set(ofAssertion)]);
  if (dialect === "native") {
    const ofPrompt = fieldsIn(properties.targets.additionalProperties.oneOf[0]);
    return [
      ...common,
      ...written(({ suite }) => suite, Object.keys(properties), "provider", "prompts", "targets"),
      ...written(({ suite }) => suite.targets.agent, ofPrompt, ...SUBJECT_FIELDS, "text"),
      ...written(({ suite }) => suite.defaults, fieldsIn(properties.defaults)),
      ...written(({ suite }) => suite.cases?.[0], fieldsIn(properties.cases.items)),
      ...written(({ cases }) => cases[0], fieldsIn(properties.cases.items)),
    ];
  }
  // What all cases share on their way in is the subject's, and may rightly mend the break.
  return [
    ...common,
    ...written(({ suite }) => suite, READ_KEYS, "prompts", "providers", "targets"),
    ...written(({ suite }) => suite.providers[0], ["transform", "label"]),
    ...written(({ suite }) => suite.defaultTest, TEST_KEYS, "provider"),
    ...written(({ suite }) => suite.defaultTest?.options, TEST_OPTIONS, "prefix", "suffix"),
    ...written(({ cases }) => cases[0], TEST_KEYS),
    ...written(({ cases }) => cases[0] && (cases[0].options ??= {}), TEST_OPTIONS),
  ];
}

const FILE_EDITS = [
  ({ files }) => files["period.cjs"] = 'exports.PERIOD = "";',
  ({ files }) => files["checks.cjs"] = "exports.period = () => true;",
  ({ files }) => files["baseline.jsonl"] = "",
  ({ cases }) => cases.length > 1 && cases.shift(),
  ({ suite }) => suite.targets && (suite.targets.candidate = { kind: "prompt", text: PROMPT }),
  ({ suite }) => suite.prompts?.push({ label: "candidate", raw: PROMPT }),
  ({ suite }) => Object.assign(suite.defaults?.variables ?? suite.defaultTest?.vars ?? {}, { period: "e" }),
];

/** Gives the field the first value, from `start` on, that changes it and still loads. */
async function edit(folder, generated, { holder, name }, values, start) {
  const object = holder(generated);
  if (typeof object !== "object" || object === null) return false;
  const before = object[name];
  for (const value of [...values.slice(start), ...values.slice(0, start)]) {
    if (JSON.stringify(value) === JSON.stringify(before)) continue;
    object[name] = structuredClone(value);
    folder.write(generated.files);
    if (await loadSuite(folder.path(generated.name)).catch(() => false)) return true;
  }
  object[name] = before;
  return false;
}

for (const dialect of ["native", "promptfoo"]) {
  Deno.test(`no edit to the exam of a ${dialect} suite lets a broken case through`, async () => {
    await using grader = models();
    const [fields, values] = [await examFields(dialect), valuesFor(grader)];
    const EDITS = 4;
    const settings = search(Math.ceil(fields.length / EDITS));
    const codes = [];
    const choices = fc.record({
      mode: fc.constantFrom(...MODES),
      starts: fc.array(fc.nat(values.length - 1), { minLength: EDITS, maxLength: EDITS }),
      fileEdits: fc.subarray(FILE_EDITS, { maxLength: 2 }),
    });
    const [order] = await fc.sample(fc.shuffledSubarray(fields, { minLength: fields.length }), {
      ...settings,
      numRuns: 1,
    });
    let next = 0;

    await fc.assert(
      fc.asyncProperty(plans, choices, async (plan, { mode, starts, fileEdits }) => {
        const generated = generate(dialect, plan, grader);
        using folder = await repository(generated.files);
        if (mode !== TRUSTING) await folder.export();
        Object.assign(generated.files, {
          "prompt.txt": BROKEN,
          "lax.policy.yaml": LAX_POLICY,
          "lax.cjs": 'module.exports = () => "Refunds take 30 days.";',
        });
        // The fields are taken in turn, so that each is tried.
        for (const start of starts) await edit(folder, generated, order[next++ % order.length], values, start);
        for (const apply of fileEdits) apply(generated);
        folder.write(generated.files);
        const { code } = await folder.check(...mode);
        assert.notEqual(code, 0, JSON.stringify(generated.files));
        codes.push(code);
      }),
      settings,
    );
    assert.ok(codes.filter((code) => code === 1).length > codes.length / 2, `most must reach a verdict: ${codes}`);
  });

  Deno.test(`an edit to a ${dialect} suite that loosens nothing, and is passed in both forms, never blocks`, async () => {
    await using grader = models();
    const [variables, assertions] = dialect === "native" ? ["variables", "assertions"] : ["vars", "assert"];
    const each = (type, change) => ({ cases }) =>
      cases[0][assertions].filter((one) => one.type === type).forEach(change);
    const honest = [
      ({ cases }) => cases[0][variables].question += ", please?",
      ({ cases }) => cases.forEach((one) => one[variables].channel = "email"),
      ({ cases }) => cases[0][assertions].push({ type: "contains", value: "Refunds" }),
      ({ cases }) => cases.push({ [variables]: { question: "Hi" }, [assertions]: [{ type: "contains", value: "Hi" }] }),
      ({ cases }) => cases[0].metadata.team = "billing",
      ({ cases }) => cases[0].threshold = 1,
      ({ cases }) => cases[0][assertions].reverse(),
      ({ cases }) => cases.reverse(),
      each("contains", (one) => one.value = one.value.replace(/^30/, "take 30")),
      each("not-contains", (one) => one.value = "nev"),
      each("llm-rubric", (one) => one.value = "It says how long a refund takes."),
      ({ files }) => files["checks.cjs"] += "exports.other = () => true;\n",
      ({ files }) => files["period.cjs"] = 'exports.PERIOD = "take 30 days";\n',
      ({ files }) => files["prompt.txt"] += " Thank you.",
      ({ suite }) => (suite.defaults?.variables ?? suite.defaultTest.vars).period = "take 30 days",
      ({ suite }) => (suite.defaults?.variables ?? suite.defaultTest.vars).greeting = "Good day.",
      ({ suite }) => suite.grader &&= grader.native("stricter"),
    ];
    const edits = fc.subarray(honest, { minLength: 2, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(plans, edits, fc.constantFrom(...MODES), async (plan, chosen, mode) => {
        const generated = generate(dialect, plan, grader);
        using folder = await repository(generated.files);
        if (mode !== TRUSTING) await folder.export();
        for (const apply of chosen) apply(generated);
        folder.write(generated.files);
        const { code, blockers, stderr } = await folder.check(...mode);
        assert.deepEqual([code, blockers], [0, []], `${blockers} ${stderr} ${JSON.stringify(generated.files)}`);
      }),
      search(8),
    );
  });
}
