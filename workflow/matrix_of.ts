import { buildMatrix } from "../change/matrix.ts";
import type { Matrix } from "../change/types.ts";
import type { Store } from "../store/store.ts";

/** The matrix of some stored runs; by default, of each target's newest run in the project that ran last. */
export function matrixOf(store: Store, refs: string[] = []): Matrix {
  const runs = refs.length > 0 ? refs.map((ref) => store.resolve(ref)) : newestRuns(store).map((id) => store.read(id));
  return buildMatrix([...new Map(runs.map((run) => [run.header.id, run])).values()]);
}

function newestRuns(store: Store): string[] {
  const byTarget = new Map<string, string>();
  let newestProject: string | undefined;
  for (const { id, project, target } of store.headers()) {
    newestProject ??= project;
    if (project === newestProject) byTarget.getOrInsert(target.label, id);
  }
  return [...byTarget.values()].reverse();
}
