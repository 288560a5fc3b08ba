import { sliceCases } from "../change/slices.ts";
import { exactTest } from "../change/statistics.ts";
import type { Group } from "../change/types.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision } from "../policy/types.ts";
import { fractions } from "./wording.ts";

/** A slice that holds most of the blocked cases. */
export interface BlockedSlice {
  slice: Group;
  /** How many of them it holds, and how many there are. */
  held: number;
  blocked: number;
}

/**
 * The slice in which the blocked cases gather beyond chance, if there is one. `shown` is the decision that is printed,
 * which may be the public copy of `whole`.
 */
export function blockedSlice(whole: Decision, shown: Decision): BlockedSlice | undefined {
  const { change: { cases, slices }, findings, policy } = whole;
  const ids = new Set(findings.filter(blocks).flatMap(({ case_id }) => case_id ?? []));
  if (ids.size < 2 || slices.length === 0) return undefined;
  const blocked = cases.filter(({ id }) => ids.has(id));
  const keys = slices.map(({ key }) => key);
  const heldBy = new Map(
    sliceCases(blocked, ({ metadata }) => metadata, keys).map((one) => [one.id, one.members.length]),
  );

  const candidates = slices.flatMap(({ id, cases: size }, index) => {
    const held = Math.min(size, heldBy.get(id) ?? 0);
    if (2 * held <= blocked.length) return [];
    const inside = { passed: size - held, total: size };
    const outside = { passed: cases.length - size - (blocked.length - held), total: cases.length - size };
    return { index, held, chance: slices.length * exactTest([{ baseline: outside, candidate: inside }]) };
  });
  const [best] = candidates.filter(({ chance }) => chance < policy.alpha).sort((a, b) => a.chance - b.chance);
  return best && { slice: shown.change.slices[best.index], held: best.held, blocked: blocked.length };
}

/** Like `All 20 blocked cases are in locale=fr (20/20 → 0/20).` `code` marks up the slice's name. */
export function describeBlockedSlice({ slice, held, blocked }: BlockedSlice, code: (name: string) => string): string {
  const share = held === blocked ? `All ${blocked}` : `${held} of the ${blocked}`;
  return `${share} blocked cases are in ${code(slice.id)}${slice.delta ? ` (${fractions(slice)})` : ""}.`;
}
