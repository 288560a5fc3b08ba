import { InputError } from "../base/errors.ts";
import { displayPath, exists } from "../base/files.ts";
import { isObject, tryJson } from "../base/json.ts";
import { type AssertionInfo, outcomeOf, type RunHeader } from "../base/run.ts";
import { EvidenceIndex } from "./evidence_index.ts";
import { checkFormat } from "./format.ts";
import { linesOf } from "./lines.ts";
import { type RunLine, sealWith, type StoredRun } from "./run_lines.ts";

/** Reads only the first line of a run file. */
export function readHeader(path: string): RunHeader {
  if (!exists(path)) {
    const help = 'check the path; "driftgate export" writes such a file';
    throw new InputError({ file: displayPath(path), message: "Cannot read run: no such file", help });
  }
  const [first] = linesOf(path, 4096);
  const line = tryJson(first?.text ?? "") as RunLine | undefined;
  checkFormat(line, path, "run");
  const header = line?.run;
  if (typeof header?.id !== "string" || !isObject(header.target)) throw damaged(path, 1, "its header is damaged");
  return header;
}

/** Reads a run file or an export. One that was cut short is unfinished; one that was edited is refused. */
export function readRun(path: string): StoredRun {
  const index = new EvidenceIndex();
  const run: StoredRun = {
    path,
    header: readHeader(path),
    cases: [],
    outcomes: [],
    finished: false,
    evidence: (caseId) => index.read(path, caseId),
  };
  const assertions = new Map<string, AssertionInfo>();
  const sampleOffsets: number[] = [];

  const take = (line: RunLine, offset: number, length: number): void => {
    if (line.sample || line.outcome) {
      run.outcomes.push(line.outcome ?? outcomeOf(line.sample!));
      sampleOffsets.push(offset);
      if (line.sample) index.add(line.sample.case_id, offset, length);
    } else if (line.case) {
      const { id, derived_id, digest, grading_digest, metadata, samples } = line.case;
      const infos = line.case.assertions.map((id) => assertions.get(id)!);
      if (!infos.every(Boolean) || !isObject(metadata)) throw new Error("incomplete case");
      run.cases.push({ id, derived_id, digest, grading_digest, metadata, assertions: infos, samples });
      index.add(id, offset, length);
    } else if (line.assertion) assertions.set(line.assertion.id, line.assertion);
    else if (line.latencies) {
      line.latencies.forEach((latency, i) => {
        if (latency !== null) index.latencies.set(sampleOffsets[i], run.outcomes[i].latency_ms = latency);
      });
    } else if (line.end) run.seal = line.end.seal;
    else if (!line.run) throw new Error("unknown line");
  };

  let seal = "";
  let number = 0;
  let unreadable: number | undefined;
  for (const { text, offset, length } of linesOf(path)) {
    // A kill or a full disk can tear the last line, and only the last.
    if (unreadable) throw damaged(path, unreadable, "a line is damaged");
    if (run.seal !== undefined) throw damaged(path, number + 1, "it goes on after its end");
    number++;
    try {
      take(JSON.parse(text), offset, length);
    } catch {
      unreadable = number;
    }
    if (run.seal === undefined) seal = sealWith(seal, text);
  }
  if (run.seal !== undefined && run.seal !== seal) {
    throw damaged(path, undefined, "it was changed after it was written, and fails its integrity check");
  }
  run.finished = run.seal !== undefined;
  return run;
}

function damaged(path: string, line: number | undefined, reason: string): InputError {
  const help = "restore the file, or run the target again";
  return new InputError({ file: displayPath(path), line, message: `Cannot read run: ${reason}`, help });
}
