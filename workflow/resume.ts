import { Refusal } from "../base/errors.ts";
import { canonicalJson } from "../base/json.ts";
import type { StoredRun } from "../store/run_lines.ts";
import type { Store } from "../store/store.ts";
import type { RunSpec } from "./run_spec.ts";

type Header = RunSpec["header"];

const MUST_MATCH: Record<string, (header: Header) => unknown> = {
  "the cases or assertions have": (header) => header.dataset_digest,
  "the target has": (header) => header.target,
  "the grader has": (header) => header.grader_digest,
  "the number of repeats has": (header) => header.repeats,
  "the filter has": (header) => header.filter,
  "the commit has": (header) => header.provenance.commit,
};

/**
 * The newest run of this target and shard. Refuses it if anything has changed that would
 * make its samples and new ones a mixture.
 */
export function findResumable(store: Store, wanted: Header): StoredRun | undefined {
  const identity = ({ project, target, shard, provenance }: Header): string =>
    canonicalJson([project, target.label, shard, provenance.against]);
  const found = store.headers().find((header) => identity(header) === identity(wanted));
  if (!found) return undefined;
  for (const [aspect, read] of Object.entries(MUST_MATCH)) {
    if (canonicalJson(read(found)) === canonicalJson(read(wanted))) continue;
    throw new Refusal(
      `Cannot resume run ${found.id}: ${aspect} changed since it started`,
      "undo the change, or start a new run without --resume",
    );
  }
  return store.read(found.id);
}
