import { fingerprint } from "../base/model/digest.ts";
import { InputError } from "../base/model/errors.ts";
import { canonicalJson, type JsonObject } from "../base/model/json.ts";
import { mapJson } from "../base/model/map_json.ts";
import { withoutOldForms } from "../base/model/old_forms.ts";
import type { Outcome } from "../base/model/outcome.ts";
import type { Run, RunCase, RunHeader } from "../base/model/run.ts";
import { sliceCases } from "./slices.ts";

/** Gives the digest that stands for a private value. */
export type Mask = (value: unknown) => string;

export const KEY_NAME = "DRIFTGATE_REDACT_KEY";

/** An argument's name is kept, for drift to point at, unless it looks like data, as in a map by e-mail address. */
const PLAIN_NAME = /^[A-Za-z_$][\w$-]{0,63}$/;

/** Names every field, so that one which is added to runs does not compile until it is kept, masked or left out here. */
type EveryField<T> = T & Record<keyof T, unknown>;

/** A run with its results, in which a digest made with the key stands for each private value that gating needs. */
export async function redactRun(run: Run, key: string): Promise<Run> {
  const mask = await maskWith(key);
  const key_id = mask(KEY_NAME);
  if (!run.header.redacted) return redact(withoutOldForms(run), mask, key_id);
  if (run.header.redacted.key_id === key_id) return run;
  throw new InputError({
    message: `Cannot redact run "${run.header.id}": it is already redacted, and not with this key`,
    help: "export the original run",
  });
}

/** Without a key, it gives the plain digests that exports once had. */
export async function maskWith(key: string | undefined): Promise<Mask> {
  // Web Crypto would cost a promise for each argument.
  const crypto = key ? await import("node:crypto") : undefined;
  const digestOf = (text: string) =>
    `redacted-${crypto?.createHmac("sha256", key!).update(text).digest("hex").slice(0, 16) ?? fingerprint(text)}`;
  const known = new Map<string, string>();
  return (value) => known.getOrInsertComputed(canonicalJson(value), digestOf);
}

export function redact({ header, cases, outcomes, finished }: Run, mask: Mask, key_id?: string): Run {
  const ids = new Map(cases.map(({ id, derived_id }) => [id, derived_id ? mask(id) : id]));
  const idOf = (id: string): string => ids.get(id) ?? mask(id);
  const sliced = new Set(sliceCases(cases, ({ metadata }) => metadata, header.slices).map(({ key }) => key));
  return {
    header: redactHeader(header, mask, key_id),
    cases: cases.map((runCase) => redactCase(runCase, idOf(runCase.id), sliced, mask)),
    outcomes: outcomes.map((outcome) => redactOutcome(outcome, idOf(outcome.case_id), sliced, mask)),
    finished,
  };
}

function redactHeader(header: RunHeader, mask: Mask, key_id: string | undefined): EveryField<RunHeader> {
  const { id, project, created_at, repeats, resampled, slices, sliced_variables, ignore_args, shard } = header;
  const { label, kind, registry, provider, model, prompt_digest, settings, tools } = header.target;
  return {
    id,
    project,
    created_at,
    repeats,
    resampled,
    resampled_against: header.resampled_against,
    slices,
    sliced_variables,
    ignore_args,
    shard,
    confirm: undefined,
    exam: undefined,
    batch: undefined,
    absent: undefined,
    provenance: header.provenance,
    target: {
      label,
      kind,
      registry,
      provider,
      model,
      prompt_digest: mapJson(prompt_digest, mask),
      settings: { digest: mask(settings), ...settings?.capture && { capture: settings.capture } },
      tools: tools?.map((tool) => (
        { name: tool.name, effect: tool.effect, ignore_args: tool.ignore_args, description: mask(tool) }
      )),
    },
    dataset_digest: mask(header.dataset_digest),
    grader_digest: mapJson(header.grader_digest, mask),
    filter: header.filter?.map((condition) => condition.replace(/=.*/s, "=redacted")),
    left_out: mapJson(header.left_out, mask),
    redacted: { key_id },
  };
}

function redactCase(runCase: RunCase, id: string, sliced: Set<string>, mask: Mask): EveryField<RunCase> {
  const { derived_id, digest, metadata, form, samples } = runCase;
  const formDigests = form &&
    { digest: form.digest, reading: form.reading, scripts: form.scripts, grader: form.grader };
  return {
    id,
    derived_id,
    borrowed: runCase.borrowed,
    samples,
    public_name: undefined,
    // An assertion may read the metadata that is left out, so an edit to it must still show.
    digest: mask(form ? { digest, metadata } : digest),
    grading_digest: mapJson(runCase.grading_digest, mask),
    rewrite_digest: mapJson(runCase.rewrite_digest, mask),
    form: mapJson(formDigests, mask),
    metadata: redactMetadata(metadata, sliced, mask),
    metrics: runCase.metrics?.map(({ id, name }) => ({ id: mask(id), name })),
    assertions: runCase.assertions.map(({ id, prohibition, needs_trace }) => (
      { id: mask(id), label: mask(id), prohibition, needs_trace }
    )),
  };
}

function redactMetadata(metadata: JsonObject, sliced: Set<string>, mask: Mask): JsonObject {
  return mapJson(Object.fromEntries(Object.entries(metadata).filter(([key]) => sliced.has(key))), mask);
}

function redactOutcome(outcome: Outcome, case_id: string, sliced: Set<string>, mask: Mask): EveryField<Outcome> {
  const { repeat, confirming, passed, models, providers, usage, grader_usage, latency_ms, reused, offered } = outcome;
  const maskName = (name: string): string => PLAIN_NAME.test(name) ? name : mask(name);
  return {
    case_id,
    repeat,
    confirming,
    passed,
    models,
    providers,
    usage,
    grader_usage,
    simulator_usage: outcome.simulator_usage,
    latency_ms,
    reused,
    from_format: outcome.from_format,
    failed: outcome.failed.map(mask),
    scores: mapJson(outcome.scores, (score) => score, mask),
    metadata: outcome.metadata && redactMetadata(outcome.metadata, sliced, mask),
    output_digest: mapJson(outcome.output_digest, mask),
    calls: outcome.calls?.map(({ tool, args, status, turn, step }) => (
      { tool, args: mapJson(args, mask, maskName), status, turn, step }
    )),
    offered: offered && {
      system_prompts: mapJson(offered.system_prompts, mask),
      tools: offered.tools?.map(({ name, description, schema }) => (
        { name, description: mask(description), schema: mask(schema) }
      )),
    },
    unknown: mapJson(outcome.unknown, () => "it was not recorded"),
    violations: outcome.violations?.map(({ tool, kind }) => ({ tool, kind, message: "redacted" })),
  };
}
