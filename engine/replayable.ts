import { InputError } from "../base/model/errors.ts";
import { canonicalJson } from "../base/model/json.ts";
import type { TargetInfo } from "../base/model/target_info.ts";
import { capturesModelCalls } from "../runners/answers.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { runsOwnCode } from "../suite/own_code.ts";
import { codeChangedSince } from "./code_digests.ts";
import type { RunSpec } from "./run_spec.ts";

/** Refuses to judge a target by a run's stored answers when it has been edited since: they say nothing of it now. */
export async function requireReplayable(run: StoredRun, { subject, cases }: RunSpec): Promise<void> {
  const { suite, target } = subject.subject;
  // A captured agent is run again, and a request that it did not make before is an error.
  if (capturesModelCalls(target)) return;
  const [then, now] = [run.header.target, subject.describe()].map(whatAnswers);
  const asked = new Map(run.cases.map(({ id, digest }) => [id, digest]));
  let edited = Object.keys(now).find((part) => canonicalJson(then[part]) !== canonicalJson(now[part]));
  if (cases.some(({ described: { id, digest } }) => (asked.get(id) ?? digest) !== digest)) edited ??= "input";
  if (runsOwnCode(target) && await codeChangedSince(run, suite)) edited ??= "code";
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
