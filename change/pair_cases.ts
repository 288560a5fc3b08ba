import { asText } from "../base/model/json.ts";
import { caseIdOf, type Run, type RunCase, type RunHeader, writtenIdOf } from "../base/model/run.ts";
import { compareText } from "../base/model/text.ts";
import { type CasePair, type CaseResults, pooled, resultsByCase } from "./case_results.ts";
import { FormMatcher } from "./edits.ts";

/** A case in two runs, in each form that it has. One that was not edited has one. */
export interface PairedCase {
  id: string;
  /** Today's form. Its candidate is absent if the case was removed. */
  today: CasePair;
  /** The older forms that the candidate was given, each with the baseline's results on the same form. */
  old: (CasePair & { candidate: CaseResults })[];
  /** The baseline's forms that the candidate was never given, as when it was run on its own. */
  unsat: CaseResults[];
  /** The baseline gave no answer at all, as when the change replaces a retired model. */
  modelGone: boolean;
}

/** Today's form, and the old ones that could be applied. */
export function comparedForms({ today, old }: PairedCase): CasePair[] {
  return old.length === 0 ? [today] : [today, ...old.filter(({ candidate }) => wasApplied(candidate))];
}

/** The standing form, and then the others where they were answered apart: their calls happened too. */
export function answeredForms({ today, old }: PairedCase, standing: CasePair): CasePair[] {
  if (old.length === 0) return [today];
  const answered = [standing, today, ...old].filter(({ candidate }) => candidate?.outcomes.length);
  const byQuestion = Map.groupBy(answered, ({ candidate }) => candidate!.definition.digest);
  return answered.length > 0 ? Array.from(byQuestion.values(), ([first]) => first) : [standing];
}

export function wasApplied({ definition, total, complete }: CaseResults): boolean {
  return definition.form?.unfit === undefined && (total > 0 || !complete);
}

/** The cases of either run in order of id, less those that a filter or shard left out of one. */
export function pairForms(baseline: Run, candidate: Run): PairedCase[] {
  const before = resultsByCase(baseline);
  const counterpartOf = counterpartFinder(before, new FormMatcher(baseline.header, candidate.header));
  const modelGone = isModelGone(baseline, candidate.header);
  const cases = new Map<string, PairedCase>();
  const caseOf = (definition: RunCase): PairedCase =>
    cases.getOrInsertComputed(caseIdOf(definition), (id) => ({ id, today: { id }, old: [], unsat: [], modelGone }));

  const matched = new Set<CaseResults | undefined>();
  for (const results of resultsByCase(candidate).values()) {
    const paired = caseOf(results.definition);
    const pair = { id: paired.id, baseline: counterpartOf(results.definition), candidate: results };
    matched.add(pair.baseline);
    if (results.definition.form?.old_form_of === undefined) paired.today = pair;
    else paired.old.push(modelGone ? { ...pair, baseline: undefined } : pair);
  }
  for (const results of before.values()) {
    if (!matched.has(results) && isStillAsked(results.definition, baseline.header, candidate.header)) {
      caseOf(results.definition).unsat.push(results);
    }
  }

  const leftOut = new Set([baseline, candidate].flatMap((run) => run.header.left_out ?? []));
  const isInBoth = ({ today, unsat }: PairedCase) => today.candidate && (today.baseline || unsat.length > 0);
  const kept = [...cases.values()].filter((paired) => isInBoth(paired) || !leftOut.has(paired.id));
  for (const paired of kept) paired.today.baseline = baselineForToday(paired);
  return kept.sort((a, b) => compareText(a.id, b.id));
}

const lastPairings = new WeakMap<Run, { baseline: Run; stage: string; cases: PairedCase[] }>();

/** Like `pairForms`, for runs that change only by growing. A check pairs them to sample, to judge and to report. */
export function pairFormsOnce(baseline: Run, candidate: Run): PairedCase[] {
  const stage = `${baseline.outcomes.length} ${candidate.outcomes.length} ${isModelGone(baseline, candidate.header)}`;
  const last = lastPairings.get(candidate);
  if (last?.baseline === baseline && last.stage === stage) return last.cases;
  const cases = pairForms(baseline, candidate);
  lastPairings.set(candidate, { baseline, stage, cases });
  return cases;
}

/** Finds the baseline's results on the same form, which may have another id there. */
function counterpartFinder(
  before: Map<string, CaseResults>,
  matcher: FormMatcher,
): (definition: RunCase) => CaseResults | undefined {
  const isOld = ({ definition }: CaseResults) => definition.form?.old_form_of !== undefined;
  const oldForms = Map.groupBy(before.values().filter(isOld), ({ definition }) => writtenIdOf(definition));
  return (definition) => {
    const id = writtenIdOf(definition);
    const own = before.get(id);
    const forms = (own && !isOld(own) ? [own] : []).concat(oldForms.get(id) ?? []);
    const same = forms.filter((one) => matcher.isSame(one.definition, definition));
    return same.find((one) => one.definition.form?.reading === definition.form?.reading) ?? same[0];
  };
}

/**
 * What today's form is held against. That is the baseline's result on the same form, unless the baseline has none, or
 * neither side ever passes it: an edit or a new case must not excuse a failure by making the baseline fail too.
 */
function baselineForToday(
  { today: { baseline, candidate }, old, unsat, modelGone }: PairedCase,
): CaseResults | undefined {
  const earlier = [...old.map((pair) => pair.baseline), ...unsat].filter((results) => results !== undefined);
  if (!candidate) return earlier[0] ?? old[0].candidate;
  if (modelGone) return undefined;
  const isGraded = baseline !== undefined && baseline.total > 0;
  const neitherPasses = isGraded && pooled(baseline).passed + pooled(candidate).passed === 0;
  if (isGraded && !neitherPasses) return baseline;
  if (candidate.definition.form?.added || baseline?.definition.borrowed) return undefined;
  const passed = earlier.find((results) => pooled(results).passed > 0);
  const graded = earlier.find((results) => results.total > 0);
  const wasAsked = baseline?.definition.form?.unfit === undefined;
  return passed ?? (isGraded ? baseline : graded ?? (wasAsked ? baseline ?? unsat[0] : undefined));
}

function isModelGone({ header, outcomes, finished }: Run, candidate: RunHeader): boolean {
  if (header.absent) return false;
  const [before, after] = [header.target, candidate.target];
  const isReplaced = before.model !== after.model || before.provider !== after.provider;
  // A program names its model itself, where no run can see that it was replaced.
  const isProgram = before.kind === "agent" || before.kind === "function";
  return header.provenance.against !== undefined && (isReplaced || isProgram) && (finished || outcomes.length > 0) &&
    outcomes.every(({ passed, output_digest }) => passed === undefined && output_digest === undefined);
}

/** Whether the candidate should have had a form that the baseline has. */
function isStillAsked(definition: RunCase, baseline: RunHeader, candidate: RunHeader): boolean {
  if (outsideFilter(definition, candidate.filter)) return false;
  // A run that was promoted after a check also holds the old forms of that check, which are over.
  const sameCheck = baseline.exam?.commit !== undefined && baseline.exam.commit === candidate.exam?.commit;
  return definition.form?.old_form_of === undefined || sameCheck;
}

/** Whether a case that the suite no longer has is known not to match. Its variables are not known. */
function outsideFilter(definition: RunCase, filter: string[] = []): boolean {
  const known = { id: caseIdOf(definition), ...definition.metadata };
  return Object.entries(known).some(([key, value]) => {
    const wanted = filter.filter((condition) => condition.startsWith(`${key}=`));
    return wanted.length > 0 && ![value].flat().some((one) => wanted.includes(`${key}=${asText(one)}`));
  });
}
