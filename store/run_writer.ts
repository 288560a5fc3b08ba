import { dirname } from "node:path";
import { OpenFile } from "../base/host/open_file.ts";
import { draftFor } from "../base/host/write_failure.ts";
import { makeFolder, remove, rename } from "../base/host/write_files.ts";
import { InputError } from "../base/model/errors.ts";
import { type Outcome, outcomeOf } from "../base/model/outcome.ts";
import type { CaseText, RunCase, RunHeader } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { EvidenceIndex } from "./evidence_index.ts";
import { FORMAT } from "./format.ts";
import { type RunLine, sealOfSums, type StoredRun, totalsOfRun, writeLine } from "./run_lines.ts";

/**
 * Writes a run file line by line. It is a draft beside `path` until `publish`, and unfinished until `finish`. A line is
 * sure to be in the file only after one of those, or `flush`.
 */
export class RunWriter {
  /** The run as far as it has been written. */
  readonly run: StoredRun;
  readonly #file: OpenFile;
  readonly #index = new EvidenceIndex();
  readonly #assertions = new Set<string>();
  readonly #sums: string[] = [];
  /** Lines that wait to be written together. */
  readonly #pending = new Uint8Array(2 ** 16);
  #pendingBytes = 0;
  #draft: string | undefined;
  #offset = 0;
  #failure: unknown;

  constructor(path: string, header: RunHeader) {
    makeFolder(dirname(path));
    this.#draft = draftFor(path);
    this.#file = new OpenFile(this.#draft, "new");
    this.run = { path, header, cases: [], outcomes: [], finished: false, evidence: this.#index.readerOf(path) };
    try {
      this.#write({ format: FORMAT, run: header });
    } catch (error) {
      // The caller has no writer to dispose of yet.
      this[Symbol.dispose]();
      throw error;
    }
  }

  addCase(runCase: RunCase, { input, variables, written }: CaseText): void {
    for (const { id, label, prohibition, needs_trace, spec } of runCase.assertions) {
      if (!this.#assertions.has(id)) this.#write({ assertion: { id, label, prohibition, needs_trace, spec } });
      this.#assertions.add(id);
    }
    const assertions = runCase.assertions.map(({ id }) => id);
    this.#write({ case: { ...runCase, assertions, input, variables, written } }, runCase.id);
    this.run.cases.push(runCase);
  }

  addSample(sample: Sample): void {
    this.#write({ sample }, sample.case_id);
    this.run.outcomes.push(outcomeOf(sample));
  }

  addOutcome(outcome: Outcome): void {
    this.#write({ outcome });
    this.run.outcomes.push(outcome);
  }

  addLatencies(latencies: (number | null)[]): void {
    this.#write({ latencies });
  }

  /** Writes the lines that wait. */
  flush(): void {
    if (this.#pendingBytes > 0) this.#writeNow(this.#pending.subarray(0, this.#pendingBytes));
    this.#pendingBytes = 0;
  }

  /** Gives the draft its real name, in one step. */
  publish(): void {
    this.flush();
    if (this.#draft) rename(this.#draft, this.run.path);
    this.#draft = undefined;
  }

  /** Seals the run. */
  finish(): StoredRun {
    const seal = sealOfSums(this.#sums.splice(0));
    this.#write({ end: { ...totalsOfRun(this.run), seal } });
    this.publish();
    return Object.assign(this.run, { seal, finished: true });
  }

  [Symbol.dispose](): void {
    this.#file[Symbol.dispose]();
    if (this.#draft) remove(this.#draft);
  }

  #write(line: RunLine, caseId?: string): void {
    const start = this.#offset;
    this.#sums.push(writeLine(line, this.#append));
    if (caseId !== undefined) this.#index.add(caseId, start, this.#offset - start);
  }

  readonly #append = (bytes: Uint8Array): void => {
    if (this.#pendingBytes + bytes.length > this.#pending.length) this.flush();
    if (bytes.length <= this.#pending.length) {
      this.#pending.set(bytes, this.#pendingBytes);
      this.#pendingBytes += bytes.length;
    } else this.#writeNow(bytes);
    this.#offset += bytes.length;
  };

  #writeNow(bytes: Uint8Array): void {
    // Nothing may follow a torn line.
    if (this.#failure) throw this.#failure;
    try {
      this.#file.write(bytes);
    } catch (error) {
      throw this.#failure = this.#draft ? error : withResumeAdvice(error);
    }
  }
}

/** Only a run that is already in the store can be resumed: an export or a merge is a draft until it is whole. */
function withResumeAdvice(error: unknown): unknown {
  if (!(error instanceof InputError)) return error;
  const [problem] = error.diagnostics;
  return new InputError({ ...problem, help: `${problem.help}; add --resume to keep the samples that were stored` });
}
