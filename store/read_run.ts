import { isFile } from "../base/host/files.ts";
import { OpenFile } from "../base/host/open_file.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { tryJson } from "../base/model/json.ts";
import { type Outcome, outcomeOf } from "../base/model/outcome.ts";
import type { AssertionInfo, RunHeader } from "../base/model/run.ts";
import { EvidenceIndex } from "./evidence_index.ts";
import { checkFormat, migrate } from "./format.ts";
import { linesOf, textAt } from "../base/host/lines.ts";
import { parseLine, type RunLine, sealOfSums, statedSum, type StoredRun } from "./run_lines.ts";

const OF_A_CASE = /^\{"(case|sample|outcome)"/;

/** Also an empty or damaged one, or one that starts with a merge conflict: exporting again is how those are mended. */
export function isRunFile(path: string): boolean {
  if (!isFile(path)) return false;
  using file = new OpenFile(path);
  return /^$|^(<{7}.*\r?\n)?\{"format":\d/.test(textAt(file, 0, 512));
}

/** Reads only the first line of a run file. */
export function readHeader(path: string): RunHeader {
  return readFirstLine(path).header;
}

function readFirstLine(path: string): { header: RunHeader; format: number } {
  if (!isFile(path)) {
    const help = 'check the path; "driftgate export" writes such a file';
    throw new InputError({ file: displayPath(path), message: "Cannot read run: no such file", help });
  }
  const [first] = linesOf(path, 4096);
  const format = checkFormat(tryJson(first?.text ?? ""), path, "run");
  const header = parseLine(first.text)?.run;
  if (!header) throw damaged(path, 1);
  return { header, format };
}

/** Reads a run that was named by its path. */
export function readRunFile(path: string): StoredRun {
  return { ...readRun(path), file: displayPath(path) };
}

/**
 * Reads a run file or an export. One that was cut short is unfinished; one that was edited is refused. With `onlyCase`,
 * lines that cannot be of that case are neither parsed nor checked, which is much quicker.
 */
export function readRun(path: string, onlyCase?: string): StoredRun {
  const { header, format } = readFirstLine(path);
  const index = new EvidenceIndex(format);
  const run: StoredRun = { path, header, cases: [], outcomes: [], finished: false, evidence: index.readerOf(path) };
  const assertions = new Map<string, AssertionInfo>();
  /** In the order of the file, with a hole for each that was passed over. */
  const samples: ({ outcome: Outcome; offset: number } | undefined)[] = [];

  const addLine = (line: RunLine, offset: number, length: number): void => {
    if (line.sample || line.outcome) {
      const outcome = line.outcome ?? outcomeOf(line.sample!);
      run.outcomes.push(outcome);
      samples.push({ outcome, offset });
      if (line.sample) index.add(line.sample.case_id, offset, length);
    } else if (line.case) {
      const { input: _input, variables: _variables, written: _written, ...described } = line.case;
      const infos = described.assertions.map((id) => assertions.get(id)!);
      if (!infos.every(Boolean)) throw damaged(path);
      run.cases.push(Object.assign(described, { assertions: infos }));
      index.add(described.id, offset, length);
    } else if (line.assertion) assertions.set(line.assertion.id, line.assertion);
    else if (line.latencies) {
      line.latencies.forEach((latency, i) => {
        if (latency === null || !samples[i]) return;
        samples[i].outcome.latency_ms = latency;
        index.latencies.set(samples[i].offset, latency);
      });
    }
  };

  const spelling = onlyCase === undefined ? undefined : `id":${JSON.stringify(onlyCase)}`;
  const sums: string[] = [];
  let number = 0;
  let torn = false;
  for (const { text, offset, length } of linesOf(path)) {
    // A kill or a full disk can tear the last line, and only the last.
    if (torn || run.finished) throw damaged(path, number);
    number++;
    if (spelling !== undefined && OF_A_CASE.test(text) && !text.includes(spelling)) {
      if (!text.startsWith('{"case"')) samples.push(undefined);
      sums.push(statedSum(text));
      continue;
    }
    const line = parseLine(text);
    if (!line) torn = true;
    else if (!line.end) {
      addLine(migrate(line, format), offset, length);
      sums.push(line.sum!);
    } else if (line.end.seal === sealOfSums(sums)) Object.assign(run, { seal: line.end.seal, finished: true });
    else throw damaged(path);
  }
  return run;
}

function damaged(path: string, line?: number): InputError {
  return new InputError({
    file: displayPath(path),
    line,
    message: "Cannot read run: it was changed after it was written, and fails its integrity check",
    help: "restore the file, or run the target again",
  });
}
