// From a finding to the case that holds its evidence.
import { sliceCases } from "../../../change/slices.ts";
import type { CaseChange, Change } from "../../../change/types.ts";
import type { Decision, Finding } from "../../../policy/types.ts";
import { findingGroups, weightOf } from "../../ranking.ts";

/** A finding on a slice or the whole suite leads to this many of its cases, those that fell the most. */
const CASES_OF_A_GROUP = 5;

/** A finding, and a case that shows it. */
export interface Lead {
  finding: Finding;
  case_id: string;
  /** What the rule goes through, like `calls`. */
  each?: string;
  /** The tool that it is about, where it names no step. */
  tool?: string;
}

/**
 * The leads of all findings. Those that decide the verdict are first, and the rules take turns, so that any start of
 * the list has some of each.
 */
export function leadsOf(decision: Decision): Lead[] {
  const { change, rules } = decision;
  let worstCases: Map<string, CaseChange[]> | undefined;
  const leadsOfOne = (finding: Finding, each?: string): Lead[] => {
    const { case_id, subject } = finding;
    if (isOnGroups(each)) {
      const cases = (worstCases ??= worstCasesByGroup(change)).get(subject) ?? [];
      return cases.map(({ id }) => ({ finding, case_id: id, each }));
    }
    if (each === "tools") {
      const user = userOf(subject, change);
      return user === undefined ? [] : [{ finding, case_id: user, each, tool: subject }];
    }
    if (case_id === undefined) return [];
    const namesTool = each === "drifts" || each === "violations";
    return [{ finding, case_id, each, tool: namesTool ? subject.slice(case_id.length + 1) : undefined }];
  };
  const byRule = findingGroups(decision).map(({ rule, findings }) => {
    const each = rules.find(({ id }) => id === rule)?.each;
    return findings.flatMap((finding) => leadsOfOne(finding, each));
  });
  return inTurns(byRule).sort((a, b) => Number(decides(b.finding)) - Number(decides(a.finding)));
}

/** Whether a rule with this `each` judges the whole suite or its slices. */
export function isOnGroups(each: string | undefined): boolean {
  return each === "groups" || each === "slices";
}

/** It blocks, or leaves the verdict open. */
export function decides(finding: Finding): boolean {
  return ["block", "doubt"].includes(weightOf(finding));
}

/** The first of each list, then the second of each, and so on. */
export function inTurns<T>(lists: T[][]): T[] {
  return lists.flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn).map(({ item }) => item);
}

/** How far a case's pass rate or one of its scores fell. */
export function fallOf({ baseline, candidate, scores = {} }: CaseChange): number {
  const rates = (baseline?.pass_rate ?? 0) - (candidate?.pass_rate ?? 1);
  return Math.max(0, rates, ...Object.values(scores).map(({ delta }) => -delta));
}

function worstCasesByGroup({ cases, slices }: Change): Map<string, CaseChange[]> {
  const worstFirst = cases.filter((one) => fallOf(one) > 0).sort((a, b) => fallOf(b) - fallOf(a));
  const groups = sliceCases(worstFirst, ({ metadata }) => metadata, slices.map(({ key }) => key));
  return new Map(groups.map(({ id, members }) => [id, members.slice(0, CASES_OF_A_GROUP)]));
}

/** A case that uses a tool differently, or else at all. */
function userOf(name: string, { drifts, calls, cases }: Change): string | undefined {
  const use = drifts.find(({ tool, kind }) => tool === name && kind === "added") ??
    drifts.find(({ tool }) => tool === name) ?? calls.find(({ tool }) => tool === name);
  return use?.case_id ?? cases.find(({ baseline }) => baseline?.tools.includes(name))?.id;
}
