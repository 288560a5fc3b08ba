import { type CaseForm, FORM_MARK } from "../../base/model/run.ts";
import type { Case } from "../types.ts";
import { droppedChecks } from "./dropped_checks.ts";
import type { Exam } from "./exam.ts";
import { formFacts } from "./form_digest.ts";
import { newIdsOf } from "./old_selves.ts";

/** A case as one exam has it. */
export interface Form {
  /** Its id in a run. That of a form which today's suite holds is the case's own. */
  id: string;
  case: Case;
  exam: Exam;
  facts: CaseForm;
}

/** `cases` are those of the exam that the subject is to sit. */
export function formsOf(exam: Exam, cases: Case[]): Form[] {
  const factsOf = formFacts(exam);
  return cases.map((one) => ({ id: one.id, case: one, exam, facts: factsOf(one) }));
}

/** Tells whether two forms are one. */
export function keyOf({ digest, reading = "" }: CaseForm): string {
  return digest + reading;
}

/**
 * Today's forms, each followed by the older forms of its case, and then those of the cases that were removed. Where an
 * old form is the same as today's, the old exam grades it: its scripts may read files that no digest covers.
 */
export function withOldForms(today: Form[], old: Form[]): Form[] {
  const current = new Map(today.map((form) => [form.id, form]));
  const oldIds = new Set(old.map(({ id }) => id));
  const gone = old.filter(({ id }) => !current.has(id)).map((form) => form.case);
  const added = today.filter(({ id }) => !oldIds.has(id)).map((form) => form.case);
  const newIds = gone.length > 0 && added.length > 0 ? newIdsOf(gone, added) : undefined;

  const byCase = new Map(today.map((form) => [form.id, [form]]));
  const seen = new Set<string>();
  for (const form of old) {
    if (seen.has(keyOf(form.facts))) continue;
    seen.add(keyOf(form.facts));
    const caseId = newIds?.get(form.id) ?? form.id;
    const successor = current.get(caseId);
    if (!successor || keyOf(successor.facts) !== keyOf(form.facts)) {
      byCase.getOrInsert(caseId, []).push(retired(form, caseId, successor));
    } else if (form.facts.unfit === undefined) byCase.get(caseId)![0] = standingFor(form, successor);
  }
  for (const { id } of added) if (byCase.get(id)!.length === 1) current.get(id)!.facts.added = true;
  return [...byCase.values()].flat();
}

/** The case stays in the slices that the old exam has it in, and joins those that today's adds. */
function standingFor(old: Form, today: Form): Form {
  return { ...old, case: { ...today.case, ...old.case, metadata: { ...today.case.metadata, ...old.case.metadata } } };
}

function retired(form: Form, caseId: string, successor: Form | undefined): Form {
  const dropped = successor && droppedChecks(form.case, successor.case);
  const mark = form.facts.digest.slice(0, 6) + (form.facts.reading?.slice(0, 2) ?? "");
  return { ...form, id: form.id + FORM_MARK + mark, facts: { ...form.facts, old_form_of: caseId, dropped } };
}
