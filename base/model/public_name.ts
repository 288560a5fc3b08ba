import type { RunCase } from "./run.ts";

/** What to call a case in a message that may reach a CI log. An id that was made from input is as private as that. */
export function publicName(
  { id, derived_id, public_name }: Pick<RunCase, "id" | "derived_id" | "public_name">,
): string {
  return derived_id ? public_name ?? "(a case with no id)" : id;
}
