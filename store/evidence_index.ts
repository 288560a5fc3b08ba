import { OpenFile } from "../base/host/open_file.ts";
import { parseExact } from "../base/model/json.ts";
import type { CaseEvidence } from "../base/model/run.ts";
import { FORMAT, migrate } from "./format.ts";
import { textAt } from "../base/host/lines.ts";
import type { RunLine } from "./run_lines.ts";

const NO_LINE = -1;

/** Where each case's lines are in a run file, so that outputs stay on disk until a report asks for them. */
export class EvidenceIndex {
  /** Three numbers for each line: its offset, its length, and where those of its case's line before it are. */
  readonly #places: number[] = [];
  /** Where the numbers of each case's last line are. */
  readonly #last = new Map<string, number>();
  /** An export's latencies, by the offset of their sample. */
  readonly latencies = new Map<number, number>();

  constructor(readonly format: number = FORMAT) {}

  add(caseId: string, offset: number, length: number): void {
    const at = this.#places.length;
    this.#places.push(offset, length, this.#last.get(caseId) ?? NO_LINE);
    this.#last.set(caseId, at);
  }

  /** Gives a run its `evidence`, which holds on to nothing but this index. */
  readerOf(path: string): (caseId: string) => CaseEvidence {
    return (caseId) => this.#read(path, caseId);
  }

  #read(path: string, caseId: string): CaseEvidence {
    const evidence: CaseEvidence = { samples: [] };
    const places = this.#placesOf(caseId);
    if (places.length === 0) return evidence;
    using file = new OpenFile(path);
    for (const [offset, length] of places) {
      const line = migrate(parseExact(textAt(file, offset, length)) as RunLine, this.format);
      if (line.case) {
        const { input, variables, written } = line.case;
        Object.assign(evidence, { input, variables }, written && { written });
      }
      if (line.sample) {
        line.sample.latency_ms ??= this.latencies.get(offset);
        evidence.samples.push(line.sample);
      }
    }
    evidence.samples.sort((a, b) => a.repeat - b.repeat);
    return evidence;
  }

  /** In the order of the file. */
  #placesOf(caseId: string): number[][] {
    const places: number[][] = [];
    for (let at = this.#last.get(caseId) ?? NO_LINE; at !== NO_LINE; at = this.#places[at + 2]) {
      places.push(this.#places.slice(at, at + 2));
    }
    return places.reverse();
  }
}
