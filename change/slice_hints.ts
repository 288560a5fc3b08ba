import type { JsonObject } from "../base/model/json.ts";
import { EXPECTED_ANSWER } from "../suite/case_ids.ts";
import { sliceCases } from "./slices.ts";

/** A longer value is a text and not a label. */
const LONGEST_LABEL = 30;

/** The variables worth slicing by, given those of each case: a few short values, which cases share. */
export function sliceHints(variables: JsonObject[]): string[] {
  const [, ...slices] = sliceCases(variables, (own) => own);
  return [...Map.groupBy(slices, ({ key }) => key)].filter(([key, own]) =>
    !EXPECTED_ANSWER.test(key) && own.some(({ members }) => members.length > 1) &&
    own.every(({ value }) => value.length <= LONGEST_LABEL)
  ).map(([key]) => key);
}
