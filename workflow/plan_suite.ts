import { TemplateError } from "../base/lang/template.ts";
import { type Diagnostic, InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { publicName } from "../base/model/public_name.ts";
import { count } from "../base/model/text.ts";
import { DEFAULT_CONFIRM } from "../change/evidence.ts";
import { sliceHints } from "../change/slice_hints.ts";
import { sliceCases } from "../change/slices.ts";
import { type CallCount, countCalls } from "../engine/count_calls.ts";
import { type CaseSelection, selectCases, selectTarget } from "../engine/select.ts";
import { prepareTarget } from "../runners/prepare_target.ts";
import { knownTurns } from "../runners/turn.ts";
import type { PreparedTarget } from "../runners/types.ts";
import { refuseMisspeltTools } from "../suite/misspelt_tools.ts";
import { Problems } from "../suite/problems.ts";
import { compilePrompt } from "../suite/render_prompt.ts";
import type { Case, Suite } from "../suite/types.ts";

/** Which part of a suite to plan. By default, every target on every case. */
export interface PlanOptions extends CaseSelection {
  /** Labels. */
  targets?: string[];
  /** Samples for each case. The default is the suite's `repeats`. */
  repeat?: number;
  /** The most further samples of one case. The default is the suite's `confirm`, or 30. */
  confirm?: number;
}

/** What running a suite would take. Retries come on top. */
export interface Plan {
  /** After list variables have multiplied them. */
  cases: number;
  targets: number;
  repeats: number;
  /** Over all targets and cases: one for each sample, or for each turn of a conversation and step of a tool loop. */
  calls: number;
  /** Model calls for grading, on top of `calls`. */
  grader_calls: number;
  /** Model calls that play simulated users, likewise, if each goes on to `max_turns`. */
  simulator_calls: number;
  /** The most that a check can take of each, if every case needs all of its further samples. */
  most: CallCount;
  by_target: (CallCount & { label: string; kind: string; model?: string; cases: number; most: CallCount })[];
  expansions: Suite["expansions"];
  /** Variables with few values, when nothing is sliced by. */
  slice_hints: string[];
  warnings: Diagnostic[];
}

const UNRUN_CODE: Diagnostic = {
  message: 'A plan runs no code of the suite, so "transformVars" is left out and a script\'s tests count as one',
  help: "the counts lack any cases that they add, and a missing variable shows only in a run",
};

/** Counts the calls of a run and checks each case against each template. It needs no key and calls nothing. */
export async function planSuite(suite: Suite, options: PlanOptions = {}): Promise<Plan> {
  const chosen = options.targets
    ? [...new Set(options.targets)].map((label) => selectTarget(suite, label))
    : suite.targets;
  refuseMisspeltTools(suite);
  const problems = new Problems();
  const prepared: PreparedTarget[] = [];
  for (const target of chosen) {
    const ready = await prepareTarget(suite, target, { dry: true }).catch(problems.record);
    await ready?.close();
    if (!ready) continue;
    prepared.push(ready);
    if (!suite.variables_unknown) await renderAll(ready).catch(problems.record);
  }
  problems.throwAny();

  const everyCase = new Map<string, Case>();
  for (const target of prepared) for (const testCase of target.cases) everyCase.set(testCase.id, testCase);
  const cases = selectCases([...everyCase.values()], options);
  const ids = new Set(cases.map(({ id }) => id));
  const targets = prepared.map((target) => ({ ...target, cases: target.cases.filter(({ id }) => ids.has(id)) }));
  const repeats = options.repeat ?? suite.repeats;
  const samplesOf = ({ target, cases, samplesOf, live }: PreparedTarget) =>
    cases.map((one) => ({ case: one, target, samples: samplesOf(one, repeats), live }));
  const confirm = options.confirm ?? suite.confirm ?? DEFAULT_CONFIRM;
  const mostOf = (target: PreparedTarget) =>
    samplesOf(target).map((one) => ({ ...one, samples: one.samples + (target.live ? confirm : 0) }));
  const isSliced = suite.slices || sliceCases(cases, ({ metadata }) => metadata).length > 1;
  return {
    cases: cases.length,
    targets: targets.length,
    repeats,
    ...countCalls(targets.flatMap(samplesOf)),
    most: countCalls(targets.flatMap(mostOf)),
    by_target: targets.map((target) => {
      const { label, kind, provider, model } = target.info;
      const counts = { ...countCalls(samplesOf(target)), most: countCalls(mostOf(target)) };
      return { label, kind, model: model ?? provider, cases: target.cases.length, ...counts };
    }),
    expansions: suite.expansions,
    slice_hints: isSliced ? [] : sliceHints(cases.map(({ variables }) => variables)),
    warnings: [
      ...suite.warnings,
      ...suite.variables_unknown ? [UNRUN_CODE] : unchecked(cases),
      ...confounded(targets.map(({ info }) => info)),
    ],
  };
}

/** A run would find a prompt that fails on a case's values only sample by sample. */
async function renderAll({ target, cases }: PreparedTarget): Promise<void> {
  if (target.kind !== "prompt") return;
  const { text } = await compilePrompt(target.prompt);
  for (const testCase of cases) {
    try {
      if (testCase.output === undefined) knownTurns(testCase).forEach((turn) => text(turn));
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      throw new InputError({ message: `${error.message} (target "${target.label}", case "${publicName(testCase)}")` });
    }
  }
}

function unchecked(cases: Case[]): Diagnostic[] {
  const bare = cases.filter(({ assertions }) => assertions.length === 0);
  if (bare.length === 0) return [];
  return [{
    message: `Nothing checks ${count(bare.length, "case")} of ${cases.length}, such as "${publicName(bare[0])}"`,
    help: "a case with no assertion passes on any answer",
  }];
}

/** In a full matrix each target has a neighbour that differs in one thing. Without one, no cause can be told. */
function confounded(infos: TargetInfo[]): Diagnostic[] {
  const aspects = infos.map(aspectsOf);
  const between = (a: number, b: number): string[] =>
    aspects[a].kind !== aspects[b].kind
      ? ["kind"]
      : Object.keys(aspects[a]).filter((name) => aspects[a][name] !== aspects[b][name]);
  return infos.flatMap(({ label }, index) => {
    if (index === 0 || infos.some((_, other) => other !== index && between(index, other).length <= 1)) return [];
    return {
      message: `"${infos[0].label}" and "${label}" differ in ${between(0, index).join(" and ")}`,
      help: "a changed result cannot be put down to one of them: change one at a time, or add a target in between",
    };
  });
}

function aspectsOf({ kind, prompt_digest, provider, model, settings, tools }: TargetInfo): Record<string, string> {
  const aspects = { kind, prompt: prompt_digest, model: [provider, model], settings, tools };
  return Object.fromEntries(Object.entries(aspects).map(([name, value]) => [name, canonicalJson(value)]));
}
