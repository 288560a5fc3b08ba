import { basename, dirname, extname, join } from "node:path";
import { isFile, isFolder, namesIn, sizeOf } from "../../base/host/files.ts";
import { absolutePath, portablePath } from "../../base/host/paths.ts";
import type { Step } from "../../base/model/sample.ts";
import { readRecords, replyOf } from "../../runners/targets/records.ts";
import type { TraceTarget } from "../../suite/types.ts";
import { readTraces } from "../../traces/read_traces.ts";

/** What one version of an agent did, and the fields of a trace target that reads it. */
export interface Recording extends Pick<TraceTarget, "file" | "records"> {
  /** For each case, the tools that each of its samples called. */
  calls: Map<string, string[][]>;
}

const TRACE_FILE = /\.(jsonl?|ndjson|traj)$/i;
const NOT_THE_USERS = /^(\.|(node_modules|site-packages|vendor)$)/;
const MAX_DEPTH = 2;
const MAX_SEARCHED_BYTES = 200 * 2 ** 20;

/** The ways to sort a file of many traces into cases. The first that fits is used. */
const LAYOUTS: TraceTarget["records"][] = [
  { list: "simulations", case: "record.task_id", trace: "record.messages", passed: "record.reward_info.reward == 1.0" },
  { case: "record.task_id", trace: "record.traj", passed: "record.reward == 1.0" },
  { case: "record.attributes.id" },
  { case: "record.input" },
  { case: "record.id" },
];

/**
 * The recordings in and below `dir`: each folder with a file for each case, and each file of many traces. One counts
 * only if a tool is called in it, since a chat prompt looks like a trace without one.
 */
export async function findRecordings(dir: string): Promise<Recording[]> {
  const recordings = new Map<string, Recording>();
  let bytes = 0;
  for (const path of filesToSearch(absolutePath(dir))) {
    if (bytes + sizeOf(path) > MAX_SEARCHED_BYTES) continue;
    bytes += sizeOf(path);
    const file = portablePath(path, dir);
    // Most JSON files of a project are no traces.
    const traces = await readTraces(path).then(({ traces }) => traces, () => []);
    if (traces.length > 1) {
      const recording = await recordsIn(path, file);
      if (recording) recordings.set(file, recording);
    } else if (traces.length === 1) {
      const pattern = portablePath(`${dirname(path)}/{{case.id}}${extname(path)}`, dir);
      if (!recordings.has(pattern)) recordings.set(pattern, { file: pattern, calls: new Map() });
      recordings.get(pattern)!.calls.set(basename(path, extname(path)), [toolsCalled(traces[0].steps)]);
    }
  }
  return [...recordings.values()].filter(({ calls }) => [...calls.values()].flat(2).length > 0);
}

/** The files of a folder come before those below it. */
function* filesToSearch(folder: string, depth: number = 0): Generator<string> {
  const paths = readableNames(folder).filter((name) => !NOT_THE_USERS.test(name)).sort().map((name) =>
    join(folder, name)
  );
  yield* paths.filter((path) => TRACE_FILE.test(path) && isFile(path));
  if (depth === MAX_DEPTH) return;
  for (const path of paths.filter(isFolder)) yield* filesToSearch(path, depth + 1);
}

/** A folder of another user's, such as a database's, is no reason to stop. */
function readableNames(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch {
    return [];
  }
}

async function recordsIn(path: string, file: string): Promise<Recording | undefined> {
  for (const records of LAYOUTS) {
    try {
      const cases = await readRecords([path], {
        kind: "trace",
        label: file,
        file,
        format: "auto",
        response: {},
        records,
      });
      const calls = Array.from(cases.values(), ({ id, replies }): [string, string[][]] => [
        id,
        replies.map((reply) => toolsCalled((replyOf(reply).trace ?? []) as Step[])),
      ]);
      return { file, records, calls: new Map(calls) };
    } catch {
      // The records lack a field of this layout.
    }
  }
}

function toolsCalled(steps: Step[]): string[] {
  return steps.flatMap(({ type, name }) => type === "tool" && name ? [name] : []);
}
