import { isAbsolute } from "node:path";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { caseDigest, type RunShape, type RunSpec } from "../engine/run_spec.ts";
import { selectTarget } from "../engine/select.ts";
import type { Session } from "../engine/session.ts";
import { casesFor } from "../runners/select_cases.ts";
import type { Case, Suite, Target } from "../suite/types.ts";
import type { Checkout } from "./checkout.ts";

/** The run of a commit's target on today's cases. It remembers which cases and assertions are the commit's own. */
export async function prepareAgainst(
  session: Session,
  { suite: old, ref, commit }: Checkout,
  today: Suite,
  candidate: RunSpec,
  options: RunShape & { baselineTarget?: string },
): Promise<RunSpec> {
  const mine = candidate.target.target;
  let spec: RunSpec;
  let own: Map<string, Case>;
  try {
    // A suite's only target is the same target under a new name.
    const target = selectTarget(old, options.baselineTarget ?? (old.targets.length > 1 ? mine.label : undefined));
    own = new Map(casesFor(old, target).map((testCase) => [testCase.id, testCase]));
    const suite: Suite = {
      ...today,
      dir: old.dir,
      targets: old.targets,
      env: { ...old.env, ...today.env },
      cases: withWhatWasDropped(casesFor(today, mine), own),
      default_assertions: union(today.default_assertions, old.default_assertions),
    };
    spec = await session.prepare(suite, target, options, { against: ref, commit, branch: undefined, dirty: false });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const help = `that commit's target runs on today's cases: name it with --baseline-target, keep the variables ` +
      "that it reads, or compare with --baseline FILE";
    throw new InputError(
      error.diagnostics.map((problem) => ({ ...problem, message: `At ${ref}: ${problem.message}`, help })),
    );
  }
  requireTwoSources(mine, spec.header.target, candidate.header.target);
  if (mine.kind !== "trace" || !mine.records) markEdits(spec, own);
  return spec;
}

/**
 * Today's inputs, graded as the commit grades them and by today's assertions too, plus the cases that only the commit
 * has. So no edit to a case can make the baseline fail along with the candidate, or vanish with it.
 */
function withWhatWasDropped(today: Case[], own: Map<string, Case>): Case[] {
  const cases = new Map(today.map((testCase) => [testCase.id, testCase]));
  for (const before of own.values()) {
    const { input, variables, prefix, suffix, assertions } = cases.get(before.id) ?? before;
    // A score over both sets of assertions would be one that neither commit asks for.
    const all = before.threshold === undefined ? union(assertions, before.assertions) : before.assertions;
    cases.set(before.id, { ...before, input, variables, prefix, suffix, assertions: all });
  }
  return Array.from(cases.values(), (testCase) => ({ ...testCase, targets: undefined }));
}

function union<T extends { id: string }>(first: T[], second: T[]): T[] {
  return [...first, ...second.filter(({ id }) => !first.some((other) => other.id === id))];
}

/** Describes each case as the commit has it, so that the comparison sees what today's suite added or edited. */
function markEdits({ cases }: RunSpec, own: Map<string, Case>): void {
  for (const { described } of cases) {
    const before = own.get(described.id);
    if (!before) {
      described.borrowed = true;
      continue;
    }
    described.digest = caseDigest(before);
    const added = described.assertions.filter(({ id }) => !before.assertions.some((had) => had.id === id));
    if (added.length > 0) described.borrowed_assertions = added.map(({ id }) => id);
  }
}

/** Refuses two targets that a checkout cannot tell apart, because both read the same thing outside it. */
function requireTwoSources(target: Target, baseline: TargetInfo, candidate: TargetInfo): void {
  const outside = target.kind === "http" || (target.kind === "trace" && isAbsolute(target.file));
  const source = ({ settings: { url, method, headers, body, file, records }, prompt_digest }: TargetInfo): string =>
    canonicalJson([url, method, headers, body, file, records, prompt_digest]);
  if (!outside || source(baseline) !== source(candidate)) return;
  const same = target.kind === "http" ? "send the same request to the same URL" : "read the same file";
  throw new InputError({
    message: `Cannot compare target "${target.label}" with itself: both commits ${same}`,
    help: "give each version a target of its own and use --baseline-target, or use --baseline FILE",
  });
}
