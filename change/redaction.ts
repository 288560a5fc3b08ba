import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson, type JsonObject } from "../base/model/json.ts";
import { mapJson } from "../base/model/map_json.ts";
import type { Run, RunCase } from "../base/model/run.ts";
import { rounded } from "./format_1.ts";
import { KEY_NAME, type Mask, maskWith, redact } from "./redact_run.ts";

const KEYLESS = "the baseline was redacted without a key";

/**
 * Makes a redacted baseline fit for `compareRuns`: wherever the candidate has the value that a digest stands for, the
 * value is put back. `notes` says what cannot be compared. Runs that are not redacted are returned as they are.
 */
export async function alignRedacted(
  baseline: Run,
  candidate: Run,
  key?: string,
): Promise<{ baseline: Run; candidate: Run; notes: string[] }> {
  if (candidate.header.redacted) {
    throw new InputError({
      message: `Cannot judge run "${candidate.header.id}": it is redacted, so rules cannot see its tool arguments`,
      help: "a redacted export can only be the baseline",
    });
  }
  if (!baseline.header.redacted) return { baseline, candidate, notes: [] };
  const { key_id } = baseline.header.redacted;
  const mask = await maskWith(key_id && key);
  if (key_id && key_id !== mask(KEY_NAME)) {
    throw new InputError({
      message: `Cannot compare with redacted run "${baseline.header.id}": ` +
        `${KEY_NAME} ${key ? "is not the key that it was exported with" : "is not set"}`,
      help: `set ${KEY_NAME} to the secret that "export --redact" used, or export the baseline again`,
    });
  }

  const values = new Map<string, unknown>();
  const remember: Mask = (value) => {
    const digest = mask(value);
    values.set(digest, value);
    return digest;
  };
  redact(candidate, remember, key_id);
  for (const { id, digest, metadata } of candidate.cases) {
    values.set(mask({ digest, metadata }), digest);
    // Format 1 masked other parts, and the baseline may have been sliced by other keys than the candidate is.
    [id, digest, ...Object.values(metadata)].forEach(remember);
    mapJson(metadata, remember);
  }
  if (baseline.outcomes.some(({ from_format }) => from_format === 1)) {
    for (const { args } of candidate.outcomes.flatMap(({ calls = [] }) => calls)) mapJson(rounded(args), remember);
  }
  const restored = restore(baseline, candidate, values);
  if (key_id) return { baseline: restored, candidate, notes: [] };
  requireSameCases(restored, candidate);
  const note = `The baseline was redacted without a key, so it holds no arguments. Export it again with ${KEY_NAME}.`;
  const header = { ...candidate.header, ignore_args: ["*"] };
  return { baseline: restored, candidate: { ...candidate, header }, notes: [note] };
}

/**
 * An export without a key has no digest of each case's input, so an edited case would pass for the approved one. Its
 * digest of all cases, as format 1 made it, shows whether today's inputs and metadata are still those.
 */
function requireSameCases({ header, cases }: Run, candidate: Run): void {
  if (candidate.cases.length === 0 || header.dataset_digest === candidate.header.dataset_digest) return;
  const today = new Map(candidate.cases.map(({ id, metadata }) => [id, metadata]));
  const digests = cases.map(({ id, digest, grading_digest = "", assertions }) =>
    fingerprint(
      `${id}\n${digest}${grading_digest}${canonicalJson(today.get(id))}${assertions.map(({ id }) => id).sort()}`,
    )
  );
  if (fingerprint(digests.sort().join("")) === header.dataset_digest) return;
  throw new InputError({
    message: `Cannot compare with run "${header.id}": cases were edited, and a keyless export cannot show which`,
    help: `export the baseline again, with ${KEY_NAME} set`,
  });
}

/** A digest that `values` lacks stays, and so differs from all that the candidate has. */
function restore({ header, cases, outcomes, finished }: Run, candidate: Run, values: Map<string, unknown>): Run {
  const show = <T>(digest: T): T => values.get(digest as string) as T ?? digest;
  const today = new Map<string, RunCase>(candidate.cases.map((runCase) => [runCase.id, runCase]));
  const assertions = new Map(candidate.cases.flatMap((runCase) => runCase.assertions).map((one) => [one.id, one]));
  const { target } = header;
  return {
    header: {
      ...header,
      target: {
        ...target,
        prompt_digest: show(target.prompt_digest),
        settings: values.get(target.settings.digest as string) as JsonObject ?? target.settings,
        tools: target.tools?.map((tool) => values.get(tool.description!) as typeof tool ?? tool),
      },
      dataset_digest: show(header.dataset_digest),
      grader_digest: show(header.grader_digest),
      left_out: header.left_out?.map(show),
      redacted: undefined,
    },
    cases: cases.map((runCase) => ({
      ...runCase,
      id: show(runCase.id),
      digest: show(runCase.digest) || (today.get(show(runCase.id))?.digest ?? ""),
      form: mapJson(runCase.form, show),
      grading_digest: show(runCase.grading_digest),
      rewrite_digest: show(runCase.rewrite_digest),
      metadata: mapJson(runCase.metadata, show),
      metrics: mapJson(runCase.metrics, show),
      assertions: runCase.assertions.map((one) => assertions.get(show(one.id)) ?? one),
    })),
    outcomes: outcomes.map((outcome) => ({
      ...outcome,
      case_id: show(outcome.case_id),
      failed: outcome.failed.map(show),
      scores: mapJson(outcome.scores, (score) => score, show),
      metadata: mapJson(outcome.metadata, show),
      offered: mapJson(outcome.offered, show),
      output_digest: show(outcome.output_digest),
      unknown: header.redacted!.key_id ? outcome.unknown : { arguments: KEYLESS },
      calls: outcome.calls?.map((call) => ({ ...call, args: mapJson(call.args, show, show) })),
    })),
    finished,
  };
}
