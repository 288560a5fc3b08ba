import { basename } from "node:path";
import { exists } from "../base/host/files.ts";
import { writeNew } from "../base/host/write_files.ts";
import { InputError, messageOf } from "../base/model/errors.ts";
import { type Suggestion, suggestPolicy } from "../policy/suggest/suggest_policy.ts";
import { openStore } from "../store/store.ts";

/** Drafts a policy from stored runs. With `output`, it writes the policy and its tests, and replaces no file. */
export function draftPolicy(
  refs: string[],
  { output, store: storeDir }: { output?: string; store?: string },
): Suggestion & { written?: { policy: string; tests: string } } {
  const store = openStore(storeDir);
  const named = (refs.length > 0 ? refs : ["latest"]).map((ref) => store.resolve(ref));
  const runs = [...new Map(named.map((run) => [run.header.id, run])).values()];
  const suggestion = suggestPolicy(runs, basename(output ?? "suggested.policy.yaml"));
  if (output === undefined) return suggestion;

  const written = { policy: output, tests: `${output.replace(/(\.policy)?\.ya?ml$/i, "")}.test.yaml` };
  const cannotWrite = (file: string, reason: string) =>
    new InputError({ message: `Cannot write "${file}": ${reason}`, help: "name a new file with -o" });
  const taken = Object.values(written).find((file) => exists(file));
  if (taken) throw cannotWrite(taken, "it is already there");
  try {
    writeNew(written.policy, suggestion.policy);
    writeNew(written.tests, suggestion.tests);
  } catch (error) {
    throw cannotWrite(output, messageOf(error));
  }
  return { ...suggestion, written };
}
