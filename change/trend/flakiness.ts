import type { RunHeader } from "../../base/model/run.ts";
import { compareText } from "../../base/model/text.ts";
import { type CaseResults, pooled } from "../case_results.ts";
import { gradingDiffers, inputDiffers } from "../edits.ts";
import type { Aspect } from "../types.ts";
import type { FlakyCase } from "./types.ts";

/** Changes that explain any flip between two runs. */
const OF_THE_TARGET: Aspect[] = ["kind", "prompt", "model", "settings", "tools"];

/** One commit can break a case and the next mend it, so it takes a third flip to show chance. */
const FLIPS_OF_CHANCE = 3;
/** Where the code stayed the same, there and back is enough. One flip may be a service that was changed. */
const FLIPS_ON_SAME_CODE = 2;

interface Seen {
  counts: FlakyCase;
  flipsOnSameCode: number;
  /** The last run that passed or failed it wholly, since the target was last edited. */
  last?: { definition: CaseResults["definition"]; passed: boolean; code: string };
}

/** Finds the cases whose results vary by themselves. Give it one target's runs, oldest first. */
export class Flakiness {
  readonly #cases = new Map<string, Seen>();

  add({ provenance }: RunHeader, cases: CaseResults[], changed: Aspect[]): void {
    if (changed.some((aspect) => OF_THE_TARGET.includes(aspect))) {
      for (const seen of this.#cases.values()) seen.last = undefined;
    }
    const code = `${provenance.commit} ${provenance.edits_digest}`;
    for (const results of cases) if (results.total > 0) this.#addCase(results, code);
  }

  /** The flakiest first. */
  ranked(): FlakyCase[] {
    const isFlaky = ({ counts, flipsOnSameCode }: Seen) =>
      counts.mixed_runs > 0 || counts.flips >= FLIPS_OF_CHANCE || flipsOnSameCode >= FLIPS_ON_SAME_CODE;
    const wavers = ({ mixed_runs, flips }: FlakyCase) => mixed_runs + flips;
    return [...this.#cases.values()].filter(isFlaky).map(({ counts }) => counts)
      .sort((a, b) => wavers(b) - wavers(a) || compareText(a.id, b.id));
  }

  #addCase(results: CaseResults, code: string): void {
    const { definition } = results;
    const seen = this.#cases.getOrInsertComputed(definition.id, (id) => ({
      counts: { id, passed: 0, total: 0, runs: 0, mixed_runs: 0, flips: 0 },
      flipsOnSameCode: 0,
    }));
    const { counts, last } = seen;
    counts.runs++;
    counts.passed += results.passed;
    counts.total += results.total;

    const all = pooled(results);
    if (all.passed > 0 && all.passed < all.total) {
      counts.mixed_runs++;
      return;
    }
    const passed = all.passed > 0;
    seen.last = { definition, passed, code };
    if (!last || last.passed === passed) return;
    if (inputDiffers(last.definition, definition) || gradingDiffers(last.definition, definition)) return;
    counts.flips++;
    if (last.code === code) seen.flipsOnSameCode++;
  }
}
