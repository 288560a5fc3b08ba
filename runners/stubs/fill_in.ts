import type { Exam } from "../../suite/exam/exam.ts";
import type { Form } from "../../suite/exam/forms.ts";
import { declaredTools } from "../../suite/misspelt_tools.ts";
import { realServerOf, stubsFor, usesStubs } from "../../suite/stubs/stubs.ts";
import type { Case, Target } from "../../suite/types.ts";

/** Gives an old form's stubs, with today's for the tools that its commit lacks: a change may bring a new tool. */
export function stubFiller(today: Exam, subject: Target): (form: Form) => Pick<Case, "stubs" | "spare_stubs"> {
  let todays: Map<string, Case> | undefined;
  return ({ case: { stubs }, exam, facts: { old_form_of } }) => {
    // A prompt without stubs runs no loop, and its old form must be asked as it was.
    if (!stubs && subject.kind === "prompt") return {};
    // Today's stubs would take the place of all that the commit's real server answered.
    if (realServerOf(exam.target) && !realServerOf(subject)) return {};
    todays ??= new Map(today.cases.map((one) => [one.id, one]));
    const offered = todays.get(old_form_of!)?.stubs ?? today.suite.default_stubs ?? {};
    // A stored run's exam has no suite of its own, and an agent that ran its own tools needed no stub for any.
    const known = exam.suite === today.suite || !usesStubs(exam.target) ? [] : declaredTools(exam.suite);
    const added = Object.entries(offered).filter(([tool]) => !stubsFor(stubs, tool) && !known.includes(tool));
    if (added.length === 0) return {};
    return {
      stubs: { ...stubs, ...Object.fromEntries(added) },
      spare_stubs: realServerOf(exam.target) ? added.map(([tool]) => tool) : undefined,
    };
  };
}
