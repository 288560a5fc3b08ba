import { count, isPack } from "../base/model/text.ts";
import { looksNoisy } from "../change/looks_noisy.ts";
import type { Change } from "../change/types.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision } from "../policy/types.ts";
import type { Review } from "./types.ts";
import { isNothingPassing } from "./wording.ts";

/** The one thing to do next, if there is any. */
export function nextStep(review: Review): string | undefined {
  const { decision } = review;
  if (decision.verdict === "block") {
    return restsOnNoise(decision) ? testTheNoise(decision.change) : fixOrAccept(decision);
  }
  if (decision.verdict === "inconclusive") return settleTheDoubt(decision);
  return decision.findings.some(isNothingPassing) ? checkTheAssertions(decision.change) : promoteAgain(review);
}

/** Every blocking finding is a case that flipped once, in a suite where cases flip both ways. */
function restsOnNoise({ change, findings, policy }: Decision): boolean {
  const flipped = new Set(change.cases.filter(({ evidence }) => evidence === "flip").map(({ id }) => id));
  return findings.filter(blocks).every(({ subject }) => flipped.has(subject)) && looksNoisy(change, policy.alpha);
}

function testTheNoise(change: Change): string {
  const remedy = change.candidate.kind === "trace"
    ? "Captured runs cannot take --confirm: judge them with a policy that extends builtin:statistical."
    : "Test them with check --confirm 30.";
  return `This suite looks noisy: ${noiseEvidence(change)}, so the flips may be chance. ${remedy}`;
}

/** Like `2 cases broke and 4 were fixed, on one sample each`. */
function noiseEvidence({ cases, summary: { regressed, fixed, flaky } }: Change): string {
  const flipped = cases.filter(({ status }) => status === "regressed" || status === "fixed");
  const most = flipped.reduce((most, { candidate }) => Math.max(most, candidate?.total ?? 0), 0);
  const samples = most === 1 ? "one sample each" : `at most ${most} samples each`;
  const wavering = flaky ? `, and ${count(flaky, "is", "are")} flaky` : "";
  return `${count(regressed, "case")} broke and ${count(fixed, "was", "were")} fixed, on ${samples}${wavering}`;
}

function fixOrAccept({ policy: { ref } }: Decision): string {
  const accept = 'run "driftgate accept --reason TEXT" after a check, to add an exception to the policy';
  const approval = ref === undefined ? "" : ", which counts once it has a maintainer's approval";
  return `Fix what blocks. If it is intended, ${accept}${approval}.`;
}

/** The doubts are taken in the order in which one causes the next. */
function settleTheDoubt({ change, causes, rules }: Decision): string | undefined {
  const doubts = new Set(causes.map(({ kind }) => kind));
  if (doubts.has("unfinished")) return "Finish the run with --resume.";
  if (change.baseline.errors + change.candidate.errors > 0) return "Fix the cause of the errors and run again.";
  if (rules.some(({ status, error, source }) => status === "error" && (error?.help || !isPack(source.file)))) {
    return "Record what the rule in error reads, or fix the rule.";
  }
  if (doubts.has("nothing_checked")) return checkTheAssertions(change);
  if (doubts.has("finding")) {
    return 'Record what is missing. If it is intended, run "driftgate accept --rule ID --reason TEXT".';
  }
  return doubts.has("nothing_compared") ? "Run both sides on the same cases." : undefined;
}

function checkTheAssertions({ candidate: { run_id } }: Change): string {
  return `Check that the cases have assertions, and that some pass. To see their results: driftgate show ${run_id}`;
}

function promoteAgain({ decision: { change: { summary, candidate } }, promoted }: Review): string | undefined {
  if (!promoted || summary.fixed === 0) return undefined;
  return `The baseline does not protect the ${count(summary.fixed, "fixed case")}. Once the change is accepted, ` +
    `promote again: driftgate promote ${candidate.run_id} --baseline ${promoted.name}`;
}
