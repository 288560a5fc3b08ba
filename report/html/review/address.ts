// What follows the `#` of a review's address. It names things by their ids, so that a link outlives a reordering.
import type { Sides } from "../../sides.ts";

/** A case, a sample of it or a step of that. The numbers count from 0, as in a finding. */
export interface Place {
  case_id: string;
  form?: number;
  side?: keyof Sides;
  sample?: number;
  step?: number;
}

/** Like `slice=locale%3Dfr`. The page's script encodes in the same way. */
export function addressPart(name: string, value: string): string {
  return /^[\w.-]*$/.test(value) ? `${name}=${value}` : new URLSearchParams({ [name]: value }).toString();
}

/** Like `case=45&sample=1&step=15`, which is also the id of the element. It counts from 1, as the page does. */
export function addressOf({ case_id, form, side, sample, step }: Place): string {
  return [
    addressPart("case", case_id),
    form && `form=${form}`,
    side === "baseline" && "side=baseline",
    sample !== undefined && `sample=${sample + 1}`,
    step !== undefined && `step=${step + 1}`,
  ].filter(Boolean).join("&");
}
