import { OpenFile } from "../base/host/open_file.ts";
import { parseExact } from "../base/model/json.ts";
import type { CaseEvidence } from "../base/model/run.ts";
import { FORMAT, migrate } from "./format.ts";
import { textAt } from "../base/host/lines.ts";
import type { RunLine } from "./run_lines.ts";

/** Where each case's lines are in a run file, so that outputs stay on disk until a report asks for them. */
export class EvidenceIndex {
  readonly #places = new Map<string, [offset: number, length: number][]>();
  /** An export's latencies, by the offset of their sample. */
  readonly latencies = new Map<number, number>();

  constructor(readonly format: number = FORMAT) {}

  add(caseId: string, offset: number, length: number): void {
    this.#places.getOrInsert(caseId, []).push([offset, length]);
  }

  read(path: string, caseId: string): CaseEvidence {
    const evidence: CaseEvidence = { samples: [] };
    const places = this.#places.get(caseId);
    if (!places) return evidence;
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
}
