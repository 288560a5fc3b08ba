import { isPack } from "../base/model/text.ts";
import { blocks } from "../policy/findings.ts";
import type { Decision, Finding } from "../policy/types.ts";
import { findingGroups, type Weight } from "./ranking.ts";
import { describeWaiver } from "./wording.ts";

/** Findings of one rule that differ only in their subjects, and so take one line. */
export interface Alike {
  subjects: string[];
  message: string;
  waiver?: string;
}

/** One rule's findings of one weight. */
export interface RuleFindings {
  rule: string;
  weight: Weight;
  total: number;
  lines: Alike[];
}

/** The findings as a short report lists them, the gravest first, with each thing said once. */
export function alikeFindings(decision: Decision): RuleFindings[] {
  const blocked = new Set(decision.findings.filter(blocks).map(({ subject }) => subject));
  const findings = decision.findings.filter((finding) => !echoes(finding, blocked));
  return findingGroups({ ...decision, findings }).map(({ rule, weight, findings }) => {
    const byText = Map.groupBy(findings, (finding) => `${finding.message}\n${describeWaiver(finding)}`);
    const lines = Array.from(byText.values(), (alike) => ({
      subjects: [...new Set(alike.map(({ subject }) => subject))],
      message: alike[0].message,
      waiver: describeWaiver(alike[0]),
    }));
    return { rule, weight, total: findings.length, lines };
  });
}

/** The built-in warning that a case calls a tool adds nothing where that call, or that tool, blocks. */
function echoes({ rule, level, source, subject }: Finding, blocked: Set<string>): boolean {
  const isDriftWarning = rule === "no-tool-drift" && level === "warn" && isPack(source.file);
  return isDriftWarning && (blocked.has(subject) || blocked.has(subject.slice(subject.lastIndexOf("/") + 1)));
}
