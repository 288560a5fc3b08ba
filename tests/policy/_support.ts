import assert from "node:assert/strict";
import { InputError } from "../../base/model/errors.ts";
import { compilePolicy, exampleChange } from "../../policy/mod.ts";

export const NOW = new Date("2027-01-15T12:00:00Z");

const asText = (policy) => typeof policy === "string" ? policy : JSON.stringify(policy);

/** Judges an example change by a policy given as YAML or as a value. */
export async function decide(policy, change = {}, { now = NOW, ...options } = {}) {
  return (await compilePolicy(asText(policy), options)).judge(exampleChange(change), now);
}

/** A policy of one rule, named "r". */
export const only = (rule, more = {}) => ({ extends: [], rules: [{ id: "r", ...rule }], ...more });

/** The diagnostics of a policy that must not load. */
export async function refusal(policy, options = {}) {
  const error = await compilePolicy(asText(policy), options).then(() => undefined, (error) => error);
  assert.ok(error instanceof InputError, `expected a refusal, got ${error}`);
  return error.diagnostics;
}

export const listed = ({ findings }) => findings.map(({ level, rule, subject }) => `${level} ${rule} ${subject}`);
