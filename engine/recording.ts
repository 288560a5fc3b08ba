import { tryPassingLock } from "../base/host/locks.ts";
import { makeFolder } from "../base/host/write_files.ts";
import { Refusal } from "../base/model/errors.ts";
import type { Outcome } from "../base/model/outcome.ts";
import { promptFolder, type PromptParts } from "../base/model/rendered_prompt.ts";
import type { Sample } from "../base/model/sample.ts";
import type { Sitting } from "../runners/sittings.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { RunWriter } from "../store/run_writer.ts";
import { newId, type Store } from "../store/store.ts";
import { caseTextOf } from "./describe_cases.ts";
import type { RunJob, RunSpec } from "./run_spec.ts";

/** The jobs of a run, less those that `earlier` has graded. */
export function* jobsOf(spec: RunSpec, earlier?: StoredRun): Generator<RunJob> {
  const graded = new Set(earlier?.outcomes.filter(isKept).map(({ repeat, case_id }) => `${repeat} ${case_id}`));
  for (const { sitting, described } of spec.cases) {
    for (let repeat = 0; repeat < described.samples; repeat++) {
      if (!earlier || !graded.has(`${repeat} ${sitting.id}`)) yield { spec, sitting, repeat };
    }
  }
}

/** A resumed run takes again only the samples that errored. */
function isKept({ passed }: Outcome | Sample): boolean {
  return passed !== undefined;
}

/** A run that this process is writing to the store. */
export class Recording {
  readonly #stack: DisposableStack;
  readonly #writer: RunWriter;
  #sittings?: Map<string, Sitting>;
  #fold?: (parts: PromptParts) => PromptParts;

  /** Starts a run, or writes `earlier` again without its errors, so that each sample ends up stored once. */
  constructor(store: Store, readonly spec: RunSpec, earlier?: StoredRun) {
    using stack = new DisposableStack();
    const { confirm, resampled, resampled_against } = spec.header;
    const header = earlier
      ? { ...earlier.header, confirm, resampled, resampled_against }
      : { ...newId(), ...spec.header };
    const path = store.placeRun(header.id);
    makeFolder(store.place("runs"));
    const lock = stack.use(tryPassingLock(`${path}.lock`));
    if (!lock) {
      throw new Refusal(`Cannot resume run ${header.id}: another process is writing it`, "wait for it, or stop it");
    }
    this.#writer = stack.use(new RunWriter(path, header));
    for (const { sitting, described } of spec.cases) {
      this.#writer.addCase(described, spec.subject.scrubber.value(caseTextOf(sitting, described)));
    }
    for (const { id } of earlier?.cases ?? []) {
      for (const sample of earlier!.evidence(id).samples.filter(isKept)) this.#writer.addSample(sample);
    }
    this.#writer.publish();
    this.#stack = stack.move();
  }

  get run(): StoredRun {
    return this.#writer.run;
  }

  /** The job of a sample beyond the planned ones. */
  furtherJob(formId: string, repeat: number): RunJob {
    this.#sittings ??= new Map(this.spec.cases.map(({ sitting }) => [sitting.id, sitting]));
    return { spec: this.spec, sitting: this.#sittings.get(formId)!, repeat, confirming: true };
  }

  /** The sample is sure to be in the file only after `flush`. */
  add(sample: Sample): void {
    this.#fold ??= promptFolder(this.run.header.target.prompt);
    this.#writer.addSample(sample.prompt ? { ...sample, prompt: this.#fold(sample.prompt) } : sample);
  }

  flush(): void {
    this.#writer.flush();
  }

  finish(): StoredRun {
    return this.#writer.finish();
  }

  [Symbol.dispose](): void {
    this.#stack.dispose();
  }
}
