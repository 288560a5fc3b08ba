import { anchored, scriptDigest } from "../../assertions/scripts.ts";
import type { Assertion } from "../../assertions/types.ts";
import { askedIn } from "../../base/model/conversation.ts";
import { fingerprint } from "../../base/model/digest.ts";
import { canonicalJson, isObject, type Json } from "../../base/model/json.ts";
import type { CaseForm, OwnInput } from "../../base/model/run.ts";
import type { Case, Target } from "../types.ts";
import { type Exam, examFieldsOf } from "./exam.ts";
import { codeOfAssertion, reads, readsMetadata, tagsIn } from "./variable_use.ts";

/** What a case gives its target, less what all cases share: that part is the subject's. */
export function ownInputOf({ own, input, variables, prefix, suffix }: Case): OwnInput {
  return own ?? { input, variables, prefix, suffix };
}

/**
 * Gives the identity of each case of an exam. Two forms of a case have the same `digest` only if they ask the same and
 * grade alike, so it also covers what the assertions import, and the shared variables and metadata that they read.
 */
export function formFacts(exam: Exam): (testCase: Case) => CaseForm {
  const { suite, target, grader: model } = exam;
  const digests = new Map<string, string>();
  const digestOfScript = (code: string): string => digests.getOrInsertComputed(code, scriptDigest);
  const codes = new Map<Assertion, string>();
  const codeOf = (assertion: Assertion): string =>
    codes.getOrInsertComputed(assertion, ({ spec }) => codeOfAssertion(spec).trim());
  const rewrites = rewritesOf(target);
  const sendsMetadata = readsMetadata(tagsIn(target).join("\n"));
  const reading = readingDigest(exam);
  const graderDigest = fingerprint([model?.type, model?.model, model?.base_url, model?.temperature, model?.responses]);

  return (testCase) => {
    const { id, assertions, threshold, transform, output, variables, stubs } = testCase;
    const { metadata = testCase.metadata, ...own } = ownInputOf(testCase);
    const code = [...rewrites, transform, ...assertions.map(codeOf)].join("\n").trim();
    const files = transform ? [anchored(transform, suite.dir)] : [];
    for (const assertion of assertions) files.push(...assertion.scripts ?? []);
    const scripts = files.length > 0 ? fingerprint(files.map(digestOfScript).sort()) : undefined;
    const grader = assertions.some(({ grader_calls }) => grader_calls > 0) ? graderDigest : undefined;
    const isShared = (name: string): boolean => canonicalJson(variables[name]) !== canonicalJson(own.variables[name]);
    const read = code && testCase.own
      ? Object.keys(variables).filter((name) => isShared(name) && reads(code, name))
      : [];
    const digest = fingerprint([
      [id, own.input, own.variables, own.prefix, own.suffix, output],
      [assertions.map((one) => one.id).sort(), threshold, scripts, grader],
      read.sort().map((name) => [name, variables[name]]),
      (sendsMetadata || readsMetadata(code)) && metadata,
      ...stubs ? [{ stubs }] : [],
      ...testCase.conversation ? [askedIn(testCase.conversation)] : [],
    ]);
    return { digest, reading, scripts, grader };
  };
}

/** Covers how an exam reads a target's answers. Absent where it takes them as they come. */
export function readingDigest({ suite, target }: Exam): string | undefined {
  const { defaults: _ofCases, ...fields } = examFieldsOf(target);
  const given = Object.entries(fields).filter(([, value]) => isGiven(value));
  if (given.length === 0) return undefined;
  const scripts = rewritesOf(target).map((code) => scriptDigest(anchored(code, suite.dir)));
  return fingerprint([Object.fromEntries(given), scripts]);
}

/** The scripts that stand between a target's answer and every assertion. */
export function rewritesOf(target: Target): string[] {
  const ofResponse = target.kind === "http" ? target.response.transform : undefined;
  return [ofResponse, target.transform].filter((code) => code !== undefined);
}

function isGiven(value: Json | undefined): boolean {
  return isObject(value) ? Object.values(value).some(isGiven) : value !== undefined;
}
