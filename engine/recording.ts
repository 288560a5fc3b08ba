import { OpenFile } from "../base/host/open_file.ts";
import { makeFolder, remove } from "../base/host/write_files.ts";
import { Refusal } from "../base/model/errors.ts";
import type { Outcome } from "../base/model/outcome.ts";
import type { Sample } from "../base/model/sample.ts";
import type { Job } from "../runners/types.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { RunWriter } from "../store/run_writer.ts";
import { newId, type Store } from "../store/store.ts";
import type { Case } from "../suite/types.ts";
import type { RunSpec } from "./run_spec.ts";

/** The jobs of a run, less those that `earlier` has graded. */
export function* jobsOf({ target, cases }: RunSpec, earlier?: StoredRun): Generator<Job> {
  const graded = new Set(earlier?.outcomes.filter(isKept).map(({ repeat, case_id }) => `${repeat} ${case_id}`));
  for (const { case: testCase, described } of cases) {
    for (let repeat = 0; repeat < described.samples; repeat++) {
      if (!earlier || !graded.has(`${repeat} ${testCase.id}`)) yield { target, case: testCase, repeat };
    }
  }
}

/** Confirming samples answer one comparison, so a resumed run takes them afresh. */
function isKept({ passed, confirming }: Outcome | Sample): boolean {
  return passed !== undefined && !confirming;
}

/** A run that this process is writing to the store. */
export class Recording {
  readonly #stack: DisposableStack;
  readonly #writer: RunWriter;
  #cases?: Map<string, Case>;

  /** Starts a run, or writes `earlier` again without its errors, so that each sample ends up stored once. */
  constructor(store: Store, readonly spec: RunSpec, earlier?: StoredRun) {
    using stack = new DisposableStack();
    const header = earlier?.header ?? { ...newId(), ...spec.header };
    const path = store.place("runs", `${header.id}.jsonl`);
    makeFolder(store.place("runs"));
    const lock = stack.use(new OpenFile(`${path}.lock`, "update"));
    if (!lock.tryLock()) {
      throw new Refusal(`Cannot resume run ${header.id}: another process is writing it`, "wait for it, or stop it");
    }
    stack.defer(() => remove(`${path}.lock`));
    this.#writer = stack.use(new RunWriter(path, header));
    for (const one of spec.cases) {
      this.#writer.addCase(
        one.described,
        spec.withoutSecrets({ input: one.case.input, variables: one.case.variables }),
      );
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
  furtherJob(caseId: string, repeat: number): Job {
    this.#cases ??= new Map(this.spec.cases.map((one) => [one.case.id, one.case]));
    return { target: this.spec.target, case: this.#cases.get(caseId)!, repeat, confirming: true };
  }

  add(sample: Sample): void {
    this.#writer.addSample(sample);
  }

  finish(): StoredRun {
    return this.#writer.finish();
  }

  [Symbol.dispose](): void {
    this.#stack.dispose();
  }
}
