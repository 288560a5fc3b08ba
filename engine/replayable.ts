import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { Run } from "../base/model/run.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { capturesModelCalls } from "../runners/answers.ts";
import type { RunSpec } from "./run_spec.ts";

/** Refuses to judge a target by a run's stored answers when it has been edited since: they say nothing of it now. */
export function requireReplayable(run: Run, { subject, cases }: RunSpec): void {
  // A captured agent is run again, and a request that it did not make before is an error.
  if (capturesModelCalls(subject.subject.target)) return;
  const [then, now] = [run.header.target, subject.describe()].map(whatAnswers);
  const asked = new Map(run.cases.map(({ id, digest }) => [id, digest]));
  const edited = Object.keys(now).find((part) => canonicalJson(then[part]) !== canonicalJson(now[part])) ??
    (cases.some(({ described: { id, digest } }) => (asked.get(id) ?? digest) !== digest) && "input");
  if (!edited) return;
  throw new InputError({
    message:
      `Cannot check a replay of run ${run.header.id}: the target's ${edited} changed since, and would not be tested`,
    help: 'check without --replay, or grade the old answers again with "driftgate run --replay"',
  });
}

function whatAnswers({ kind, prompt_digest, provider, model, settings }: TargetInfo): Record<string, unknown> {
  return { kind, prompt: prompt_digest, model: [provider, model], configuration: settings };
}
