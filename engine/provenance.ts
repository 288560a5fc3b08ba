import { variable } from "../base/host/environment.ts";
import { git } from "../base/host/git.ts";
import { portablePath } from "../base/host/paths.ts";
import type { Provenance } from "../base/model/run.ts";
import { VERSION } from "../base/model/version.ts";
import type { Suite } from "../suite/types.ts";
import { programsDigest, uncommittedDigest } from "./code_digests.ts";

/** Each CI system: the variable that announces it, and the variables of its ids. */
const CI_SYSTEMS: Record<string, { marker: string; ids: Record<string, string> }> = {
  github: {
    marker: "GITHUB_ACTIONS",
    ids: {
      server: "GITHUB_SERVER_URL",
      repository: "GITHUB_REPOSITORY",
      run_id: "GITHUB_RUN_ID",
      run_attempt: "GITHUB_RUN_ATTEMPT",
      sha: "GITHUB_SHA",
      ref: "GITHUB_REF",
      branch: "GITHUB_HEAD_REF",
      base_ref: "GITHUB_BASE_REF",
    },
  },
  gitlab: {
    marker: "GITLAB_CI",
    ids: {
      pipeline_id: "CI_PIPELINE_ID",
      job_url: "CI_JOB_URL",
      merge_request: "CI_MERGE_REQUEST_IID",
      sha: "CI_COMMIT_SHA",
      head_sha: "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA",
      branch: "CI_COMMIT_REF_NAME",
    },
  },
};

/** The version, suite file, git state and CI job that a run starts from. */
export async function provenanceOf(suite: Suite): Promise<Provenance> {
  const status = await git(suite.dir, "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno")
    .catch(() => undefined);
  const edits_digest = await (status === undefined ? programsDigest(suite) : uncommittedDigest(suite));
  const ci = ciIds();
  return {
    driftgate: VERSION,
    config: suite.file && portablePath(suite.file),
    commit: status?.match(/^# branch\.oid (\w+)/m)?.[1] ?? ci?.sha,
    branch: status?.match(/^# branch\.head ([^(].*)/m)?.[1] ?? ci?.branch,
    dirty: status === undefined ? undefined : /^[^#]/m.test(status.trim()),
    edits_digest,
    ci,
  };
}

function ciIds(): Record<string, string> | undefined {
  const found = Object.entries(CI_SYSTEMS).find(([, { marker }]) => variable(marker));
  if (!found) return undefined;
  const ids = Object.entries(found[1].ids).map(([id, name]) => [id, variable(name)]);
  return { system: found[0], ...Object.fromEntries(ids.filter(([, value]) => value)) };
}
