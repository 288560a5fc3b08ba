import { Refusal } from "../base/model/errors.ts";
import { firstDifference } from "../base/model/run_identity.ts";
import type { StoredRun } from "./run_lines.ts";
import { RunWriter } from "./run_writer.ts";
import { newId, type Store } from "./store.ts";

/** Stores the shards of one run as a new, whole run. Refuses missing, repeated, unfinished or mismatched shards. */
export function mergeShards(store: Store, shards: StoredRun[]): StoredRun {
  checkShards(shards);
  const present = new Set(shards.flatMap((shard) => shard.cases.map(({ id }) => id)));
  const { header } = shards[0];
  const left_out = header.filter && header.left_out?.filter((id) => !present.has(id));
  const merged = { ...header, ...newId(), shard: undefined, left_out };
  using writer = new RunWriter(store.placeRun(merged.id), merged);
  for (const shard of shards) {
    for (const runCase of shard.cases) {
      const evidence = shard.evidence(runCase.id);
      writer.addCase(runCase, evidence);
      for (const sample of evidence.samples) writer.addSample(sample);
    }
  }
  return writer.finish();
}

function checkShards(shards: StoredRun[]): void {
  const refuse = (reason: string, help: string): never => {
    throw new Refusal(`Cannot merge: ${reason}`, help);
  };
  const first = shards[0].header;
  const seen = new Set<number>();
  for (const { header, finished } of shards) {
    if (!header.shard) return refuse(`run ${header.id} is not a shard`, 'make shards with "driftgate run --shard I/N"');
    if (header.redacted) refuse(`run ${header.id} is redacted`, "merge first, then export with --redact");
    const { index, count } = header.shard;
    const difference = firstDifference(first, header);
    if (difference) {
      refuse(
        `runs ${first.id} and ${header.id} differ in ${difference}`,
        "run every shard from one commit and command",
      );
    }
    if (!finished) {
      refuse(`shard ${index}/${count} is unfinished`, `run it again with --shard ${index}/${count} --resume`);
    }
    if (seen.has(index)) refuse(`shard ${index}/${count} is given twice`, "name each shard once");
    seen.add(index);
  }
  const { count } = first.shard!;
  const missing = Array.from({ length: count }, (_, i) => i + 1).filter((index) => !seen.has(index));
  if (missing.length > 0) refuse(`shard ${missing.join(", ")} of ${count} is missing`, "name every shard");
}
