import { canonicalJson } from "../base/model/json.ts";
import type { RunHeader } from "../base/model/run.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { answered, type CasePair, isShared, type SharedPair } from "./case_results.ts";
import { gradingDiffers, inputDiffers } from "./compare_cases.ts";
import { sameList, sameSet } from "./sets.ts";
import type { Aspect, CaseChange } from "./types.ts";

/** What differs between two runs. `cases` is in the order of `pairs`. */
export function changedAspects(
  baseline: RunHeader,
  candidate: RunHeader,
  pairs: CasePair[],
  cases: CaseChange[],
): Aspect[] {
  const [before, after] = [baseline.target, candidate.target];
  const shared = pairs.filter(isShared);
  const redefined = pairs.filter((_, i) => cases[i].redefined).filter(isShared);
  const differs: Record<Aspect, boolean> = {
    kind: before.kind !== after.kind,
    prompt: before.prompt_digest !== after.prompt_digest,
    model: before.model !== after.model || before.provider !== after.provider || shared.some(modelOrderDiffers),
    settings: canonicalJson(before.settings) !== canonicalJson(after.settings),
    tools: toolsText(before) !== toolsText(after),
    cases: shared.length < pairs.length || redefined.some(inputDiffers),
    assertions: baseline.grader_digest !== candidate.grader_digest || redefined.some(gradingDiffers),
    repeats: baseline.repeats !== candidate.repeats,
  };
  return (Object.keys(differs) as Aspect[]).filter((aspect) => differs[aspect]);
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
