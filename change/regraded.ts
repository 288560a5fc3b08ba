import { publicName } from "../base/model/public_name.ts";
import type { Run } from "../base/model/run.ts";
import { publicLabel } from "./public_change.ts";

/** An assertion that judged the same output differently the second time. */
export interface Regrading {
  /** The case's id. */
  case_id: string;
  /** Which sample of the case, from 0. */
  repeat: number;
  /** The assertion's label. */
  assertion: string;
  /** The second verdict. */
  passed: boolean;
}

export function regradings(original: Run, replay: Run): Regrading[] {
  const before = new Map(original.outcomes.map((outcome) => [`${outcome.repeat} ${outcome.case_id}`, outcome]));
  const hadAssertions = new Map(original.cases.map(({ id, assertions }) => [id, assertions]));
  const hasAssertions = new Map(replay.cases.map(({ id, assertions }) => [id, assertions]));
  return replay.outcomes.flatMap(({ case_id, repeat, passed, failed, output_digest }) => {
    const earlier = before.get(`${repeat} ${case_id}`);
    if (passed === undefined || earlier?.passed === undefined || earlier.output_digest !== output_digest) return [];
    return hasAssertions.get(case_id)!
      .filter(({ id }) => failed.includes(id) !== earlier.failed.includes(id))
      .filter(({ id }) => hadAssertions.get(case_id)!.some((old) => old.id === id))
      .map(({ id, label }) => ({ case_id, repeat, assertion: label, passed: !failed.includes(id) }));
  });
}

/** A note that any report may print, so it holds nothing private. */
export function describeRegrading({ case_id, repeat, assertion, passed }: Regrading, replay: Run): string {
  const sample = `${publicName(replay.cases.find(({ id }) => id === case_id)!)}, sample ${repeat + 1}`;
  const now = passed ? "now passes" : "now fails";
  return `A grader changed its mind on an unchanged output: ${sample}, ${now} ${publicLabel(assertion)}`;
}
