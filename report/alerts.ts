import { posix } from "node:path";
import { clip, isPack, printable } from "../base/model/text.ts";
import type { RuleSource } from "../policy/types.ts";
import { publicReview } from "./public_review.ts";
import { findingGroups } from "./ranking.ts";
import type { Review, Reviews } from "./types.ts";
import * as say from "./wording.ts";

/** The rule that stands for a verdict's doubts, which belong to no rule of the policy. */
export const INCONCLUSIVE = "driftgate/inconclusive";

/** Something to show at a line of the repository. Its text is fit for a pull request. */
export interface Alert {
  rule: string;
  subject: string;
  level: "error" | "warning";
  message: string;
  place?: RuleSource;
}

/** Doubts, rules in error, unwaived findings and expired exceptions, the gravest first. */
export function alertsOf(judged: Review | Reviews): Alert[] {
  const alerts = "targets" in judged ? judged.targets.flatMap(alertsNamingTarget) : alertsOfOne(judged);
  return alerts.sort((a, b) => Number(b.level === "error") - Number(a.level === "error"));
}

function alertsNamingTarget(review: Review): Alert[] {
  const target = printable(clip(review.decision.change.candidate.target, 100));
  return alertsOfOne(review).map((alert) => (
    { ...alert, subject: `${target}: ${alert.subject}`, message: `${target}: ${alert.message}` }
  ));
}

function alertsOfOne(review: Review): Alert[] {
  const { decision, runs, suite_file = runs?.candidate.header.provenance.config, folder = "" } = publicReview(review);
  // A built-in pack is no file of the repository, so its rules point at the suite.
  const suite = suite_file === undefined ? undefined : { file: suite_file, line: 1 };
  const inRepository = (place?: RuleSource) =>
    place && { ...place, file: posix.join(folder, place.file.replaceAll("\\", "/")) };
  const alert = (rule: string, subject: string, grave: boolean, message: string, source?: RuleSource): Alert => ({
    rule,
    subject,
    level: grave ? "error" : "warning",
    message: printable(clip(message, 1000)),
    place: inRepository(!source || isPack(source.file) ? suite : source),
  });
  return [
    ...decision.doubts.map((doubt) => alert(INCONCLUSIVE, doubt, true, doubt)),
    ...decision.rules.filter((rule) => rule.status === "error")
      .map((rule) => alert(rule.id, "(error)", rule.level !== "warn", say.describeRuleError(rule), rule.source)),
    ...decision.idle_exceptions.filter((one) => one.status === "expired")
      .map((one) => alert(one.rule, `(exception) ${one.subject}`, false, say.describeIdleException(one), one.source)),
    ...findingGroups(decision).filter(({ weight }) => weight !== "waived").flatMap((group) => group.findings)
      .map(({ rule, subject, level, message, source }) =>
        alert(rule, subject, level === "block", subject === "all" ? message : `${subject}: ${message}`, source)
      ),
  ];
}
