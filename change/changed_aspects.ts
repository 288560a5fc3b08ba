import { canonicalJson } from "../base/model/json.ts";
import type { RunCase, RunHeader } from "../base/model/run.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { answered, isShared, type SharedPair } from "./case_results.ts";
import { gradingDiffers, inputDiffers } from "./edits.ts";
import { offeredPromptDiffers, offeredToolsDiffer } from "./offered.ts";
import type { PairedCase } from "./pair_cases.ts";
import { sameList, sameSet } from "./sets.ts";
import type { Aspect } from "./types.ts";

/** What differs between two runs. */
export function changedAspects(baseline: RunHeader, candidate: RunHeader, cases: PairedCase[]): Aspect[] {
  const [before, after] = [baseline.target, candidate.target];
  const shared = cases.map(({ today }) => today).filter(isShared);
  const edits = cases.flatMap(editsOf);
  // What a case is asked can differ in one form only by what all cases share, such as a default variable.
  const sharesOtherInput = ({ baseline: { definition: was }, candidate: { definition: is } }: SharedPair): boolean =>
    before.kind !== "trace" && was.form !== undefined && was.form.digest === is.form?.digest && inputDiffers(was, is);
  const isNew = ({ candidate }: SharedPair) => candidate.definition.form?.added;
  const differs: Record<Aspect, boolean> = {
    kind: before.kind !== after.kind,
    prompt: before.prompt_digest !== after.prompt_digest || shared.some(sharesOtherInput) ||
      shared.some(offeredPromptDiffers),
    model: before.model !== after.model || before.provider !== after.provider || shared.some(modelOrderDiffers),
    settings: canonicalJson(before.settings) !== canonicalJson(after.settings),
    tools: toolsText(before) !== toolsText(after) || offeredToolsDiffer(shared),
    cases: shared.length < cases.length || shared.some(isNew) || edits.some((edit) => inputDiffers(...edit)),
    assertions: baseline.grader_digest !== candidate.grader_digest ||
      edits.some((edit) => gradingDiffers(...edit) || !inputDiffers(...edit)),
    repeats: baseline.repeats !== candidate.repeats,
  };
  return (Object.keys(differs) as Aspect[]).filter((aspect) => differs[aspect]);
}

/** Each earlier form of a case, beside today's. */
function editsOf({ today, old, unsat }: PairedCase): [RunCase, RunCase][] {
  if (!today.candidate || old.length + unsat.length === 0) return [];
  const earlier = [...old.map((pair) => pair.candidate), ...unsat];
  return earlier.map(({ definition }) => [definition, today.candidate!.definition]);
}

function toolsText({ tools }: TargetInfo): string | undefined {
  return tools?.map(canonicalJson).sort().join();
}

/** One side went through its models or providers in an order that no sample of the other did. */
function modelOrderDiffers({ baseline, candidate }: SharedPair): boolean {
  // Most cases go the same way in every sample, which is quicker to see.
  const [first, ...others] = [...baseline.planned, ...candidate.planned];
  if (others.every((one) => sameList(one.models, first.models) && sameList(one.providers, first.providers))) {
    return false;
  }
  const [before, after] = [baseline, candidate].map(({ planned }) =>
    planned.filter(answered).map(({ models, providers }) => JSON.stringify([models, providers]))
  );
  return before.length > 0 && after.length > 0 && !sameSet(before, after);
}
