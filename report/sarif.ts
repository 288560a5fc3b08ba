import { fingerprint } from "../base/model/digest.ts";
import { clip } from "../base/model/text.ts";
import { VERSION } from "../base/model/version.ts";
import { type Alert, alertsOf, INCONCLUSIVE } from "./alerts.ts";
import type { Review, Reviews } from "./types.ts";

/** Keeps the file well under the 10 MB that GitHub accepts. */
const MAX_RESULTS = 5000;

/**
 * SARIF 2.1.0 with a result at the rule's line for each finding. An inconclusive verdict gives an error. Waived
 * findings are left out: GitHub ignores `suppressions`, and would open an alert for each.
 * ```ts
 * import assert from "node:assert/strict";
 * import { compilePolicy, exampleChange } from "@driftgate/driftgate";
 * const decision = (await compilePolicy("version: 1")).judge(exampleChange(), new Date());
 * assert.match(renderSarif({ decision, now: new Date(), notes: [] }), /"verdict": "pass"/);
 * ```
 */
export function renderSarif(judged: Review | Reviews): string {
  const { verdict } = "targets" in judged ? judged : judged.decision;
  const { rules } = ("targets" in judged ? judged.targets[0] : judged).decision;
  const alerts = alertsOf(judged);
  const described = [
    ...rules.map(({ id, description, require }) => describe(id, description || id, `Requires: ${require}`)),
    describe(INCONCLUSIVE, "The gate could not decide", "Fix the cause that the message names, and run again."),
  ];
  const omitted = Math.max(0, alerts.length - MAX_RESULTS);
  const run = {
    tool: { driver: { name: "driftgate", version: VERSION, rules: described } },
    invocations: [{
      executionSuccessful: verdict !== "inconclusive",
      toolExecutionNotifications: omitted ? [{ message: { text: `${omitted} more results were left out` } }] : [],
    }],
    results: alerts.slice(0, MAX_RESULTS).map(result),
    properties: { verdict },
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function describe(id: string, description: string, help: string): object {
  const summary = { text: clip(description, 1024) || id };
  return { id, shortDescription: summary, fullDescription: summary, help: { text: help } };
}

function result({ rule, subject, level, message, place = { file: "driftgate.yaml", line: 1 } }: Alert): object {
  const uri = place.file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  const region = { startLine: place.line, startColumn: 1, endLine: place.line + 1, endColumn: 1 };
  return {
    ruleId: rule,
    level,
    // SARIF reads [text](target) as a link.
    message: { text: message.replace(/[\\[\]]/g, "\\$&") || rule },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    partialFingerprints: { primaryLocationLineHash: `${fingerprint([rule, subject])}:1` },
  };
}
