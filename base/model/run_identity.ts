import { canonicalJson } from "./json.ts";
import type { RunHeader } from "./run.ts";

type Header = Omit<RunHeader, "id" | "created_at">;

/** The fields that decide what one sample of a run is, by their names in messages. */
export function sampleIdentity(header: Header): Record<string, unknown> {
  return {
    "project": header.project,
    "target": header.target,
    "cases or assertions": header.dataset_digest,
    "grader": header.grader_digest,
  };
}

/** Samples may be joined in one run only where all of these agree. */
function runIdentity(header: Header): Record<string, unknown> {
  return {
    ...sampleIdentity(header),
    "number of shards": header.shard?.count,
    "number of repeats": header.repeats,
    "filter": header.filter,
    "slices or ignored arguments": [header.slices, header.ignore_args],
    "commit": header.provenance.commit,
    "uncommitted code": header.provenance.edits_digest,
    "base commit": header.exam?.commit,
  };
}

/** The name of the first thing that makes these two different runs, if anything does. */
export function firstDifference(one: Header, other: Header): string | undefined {
  const [mine, theirs] = [runIdentity(one), runIdentity(other)];
  return Object.keys(mine).find((name) => canonicalJson(mine[name]) !== canonicalJson(theirs[name]));
}
