import { InputError, Refusal } from "../base/model/errors.ts";
import type { Provenance } from "../base/model/run.ts";
import type { Sample } from "../base/model/sample.ts";
import { count } from "../base/model/text.ts";
import type { Policy } from "../policy/types.ts";
import { newShared, type Shared } from "../runners/environment.ts";
import { OpenSubject, type Subject } from "../runners/open_subject.ts";
import { borrowsAnswers } from "../runners/sittings.ts";
import type { PrepareOptions } from "../runners/types.ts";
import type { StoredRun } from "../store/run_lines.ts";
import { openStore, type Store } from "../store/store.ts";
import { underExam } from "../suite/exam/exam.ts";
import type { Suite } from "../suite/types.ts";
import { countCalls } from "./count_calls.ts";
import { mayAdapt } from "./may_adapt.ts";
import { provenanceOf } from "./provenance.ts";
import type { Workers } from "./queue/workers.ts";
import { jobsOf, Recording } from "./recording.ts";
import { type RunJob, type RunShape, type RunSpec, specifyRun } from "./run_spec.ts";
import { schedule } from "./schedule.ts";

/** How far the samples have got. */
export interface Progress {
  /** Samples that have been taken. */
  done: number;
  /** It grows as further samples are added. */
  total: number;
  /** How many of `total` are further samples, taken to settle a doubt. */
  further: number;
  /** Those that failed an assertion. */
  failed: number;
  /** Those that ended in an error. */
  errors: number;
  /** Of the samples and grader calls that reported one. */
  cost_usd?: number;
}

/** How samples are taken and where they go. */
export interface SamplingOptions extends RunShape {
  /** The store's folder. The default is `.driftgate`. */
  store?: string;
  /** Samples taken at once. The default is the suite's. */
  concurrency?: number;
  /** Go on with the newest run of each target, taking only the samples that are missing or errored. */
  resume?: boolean;
  /** Reuse answers to identical requests. */
  cache?: boolean;
  /** The most calls, graders' and simulated users' included, that may be made. */
  maxCalls?: number;
  /** A run whose answers are used in place of live ones. */
  replay?: string;
  /** A `redis://` URL. Workers on that server take the samples, and this process stores them. */
  queue?: string;
  /** Stops the run, leaving it unfinished and resumable. */
  signal?: AbortSignal;
  /** Called after each sample. */
  onProgress?(progress: Progress): void;
  /** Gets what is worth saying but does not stop the run. */
  onWarning?(warning: string): void;
}

/** How many samples wait on a queue at once. The workers decide how many of them run. */
const QUEUE_WINDOW = 512;

/** Recorded answers that are graded in less time are written together. A kill must lose no other sample. */
const COSTLY_MS = 5;

/** The most samples that one command takes. */
const MAX_SAMPLES = 5_000_000;

/** The runs that one command makes: their targets, their files, and the budget and scheduler that they share. */
export class Session {
  readonly store: Store;
  readonly replayed?: StoredRun;
  readonly #options: SamplingOptions;
  readonly #concurrency?: number;
  readonly #policy: () => Promise<Policy | undefined>;
  readonly #shared: Shared;
  readonly #provenance: Promise<Provenance>;
  readonly #stack = new AsyncDisposableStack();
  readonly #recordings = new Map<RunSpec, Recording>();
  readonly #progress: Progress = { done: 0, total: 0, further: 0, failed: 0, errors: 0 };
  readonly #closing = new AbortController();
  readonly #signal: AbortSignal;
  #workers?: Workers;
  #calls = 0;

  /** `policy` gives what will judge the runs, if it can be opened. It is asked only where the pace could adapt. */
  constructor(suite: Suite, options: SamplingOptions, policy: () => Promise<Policy | undefined>) {
    this.#policy = policy;
    this.store = openStore(options.store);
    this.replayed = options.replay === undefined ? undefined : this.store.resolve(options.replay);
    this.#options = options;
    this.#shared = newShared(suite.requests_per_minute);
    this.#concurrency = options.concurrency ?? (options.queue ? QUEUE_WINDOW : suite.concurrency);
    this.#signal = this.#closing.signal;
    if (options.signal) this.#signal = AbortSignal.any([this.#signal, options.signal]);
    this.#provenance = provenanceOf(suite);
  }

  /** Checks all that can be checked about a target without calling it. `origin` overrides where it came from. */
  async prepare(subject: Subject, shape: RunShape, origin?: Partial<Provenance>): Promise<RunSpec> {
    const provenance = { ...await this.#provenance, ...origin };
    const specify = async (one: Subject, options: PrepareOptions): Promise<RunSpec> => {
      const opened = await OpenSubject.open(one, options, this.#shared);
      this.#stack.defer(() => opened.close());
      return specifyRun(opened, provenance, shape);
    };
    // Workers have their own checkout, which is never that of `--against`.
    if (this.#options.queue !== undefined && !origin?.against) {
      const { connectToWorkers, asWorkersSeeIt, workersCanTake } = await import("./queue/workers.ts");
      this.#workers ??= this.#stack.use(await connectToWorkers(subject.suite, this.#options));
      const [spec, theirs] = [
        await specify(subject, { dry: true, listsTools: true }),
        await specify(asWorkersSeeIt(subject), { dry: true, listsTools: true }),
      ];
      if (workersCanTake(spec, theirs)) return { ...spec, take: this.#workers.takerFor(theirs) };
      this.#options.onWarning?.("The workers lack the baseline's exam, so this process takes the samples itself.");
    }
    const cache = this.#options.cache ? this.store.place("cache") : undefined;
    return await specify(subject, { cache, replay: this.replayed });
  }

  /**
   * Takes and stores the samples of these runs. The caller finishes each recording. With `fresh`, runs that have
   * nothing left to resume are made again: they tell of the code as it was then.
   */
  async record(specs: RunSpec[], { fresh = false }: { fresh?: boolean } = {}): Promise<Recording[]> {
    const planned = specs.flatMap(({ cases }) => cases).reduce((sum, { described }) => sum + described.samples, 0);
    if (planned > MAX_SAMPLES) {
      throw new InputError({
        message: `Cannot run: it takes ${count(planned, "sample")}, and the limit is ${count(MAX_SAMPLES, "sample")}`,
        help: "use fewer repeats, or split the run with --shard",
      });
    }
    const earlier = this.#options.resume ? (await import("./resume.ts")).runsToResume(this.store, specs, fresh) : [];
    const jobs = specs.flatMap((spec, i) => [...jobsOf(spec, earlier[i])]);
    this.#spend(jobs, "run");
    const recordings = specs.map((spec, i) => this.#stack.use(new Recording(this.store, spec, earlier[i])));
    for (const recording of recordings) this.#recordings.set(recording.spec, recording);
    this.#shared.pace.adapts = this.#concurrency === undefined && await mayAdapt(specs, this.#policy);
    await this.#take(jobs);
    // Nobody asks these again, and their records would stay in memory while the runs are compared.
    for (const { subject } of specs) if (!subject.live) await subject.close();
    return recordings;
  }

  /** Takes and stores further samples of the runs that are being recorded. */
  async takeFurther(jobs: RunJob[]): Promise<void> {
    this.#spend(jobs, "sample further");
    this.#progress.further += jobs.length;
    await this.#take(jobs);
  }

  async #take(jobs: RunJob[]): Promise<void> {
    this.#progress.total += jobs.length;
    const { pace } = this.#shared;
    await schedule(jobs, {
      concurrency: pace.adapts ? () => pace.limit : this.#concurrency ?? pace.limit,
      signal: this.#signal,
      take: (job, signal) => job.spec.take(job.sitting, job, signal),
      onSample: (job, sample, ms) => {
        const recording = this.#recordings.get(job.spec)!;
        recording.add(sample);
        if (job.spec.subject.live || ms >= COSTLY_MS) recording.flush();
        this.#count(sample, borrowsAnswers(job.sitting));
      },
    }).finally(() => this.#recordings.forEach((recording) => recording.flush()));
    if (!this.#signal.aborted) return;
    const { done, total } = this.#progress;
    throw new InputError({
      message: `Stopped after ${done} of ${count(total, "sample")}: the run is unfinished`,
      help: "the finished samples are stored; add --resume to the same command to take the rest",
    });
  }

  #spend(jobs: RunJob[], action: string): void {
    const { maxCalls } = this.#options;
    if (maxCalls === undefined) return;
    const { calls, grader_calls, simulator_calls } = countCalls(jobs.map(({ sitting, spec: { subject } }) => ({
      case: sitting.case,
      target: underExam(subject.subject.target, sitting.exam.target),
      samples: 1,
      borrowsAnswers: borrowsAnswers(sitting),
      live: subject.live,
    })));
    this.#calls += calls + grader_calls + simulator_calls;
    if (this.#calls <= maxCalls) return;
    const helpers = simulator_calls > 0 ? "graders' and simulated users'" : "graders'";
    throw new Refusal(
      `Cannot ${action}: it takes ${count(this.#calls, "call")}, ${helpers} included, and --max-calls is ${maxCalls}`,
      'raise --max-calls, or narrow the run with --filter or --repeat; "driftgate plan" shows what multiplies',
    );
  }

  #count({ passed, usage, grader_usage, simulator_usage, reused }: Sample, borrowed: boolean): void {
    const progress = this.#progress;
    progress.done++;
    if (passed !== true) progress[passed === false ? "failed" : "errors"]++;
    for (const spent of reused || borrowed ? [grader_usage] : [grader_usage, usage, simulator_usage]) {
      if (spent?.cost_usd !== undefined) progress.cost_usd = (progress.cost_usd ?? 0) + spent.cost_usd;
    }
    this.#options.onProgress?.(progress);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#closing.abort();
    return this.#stack.disposeAsync();
  }
}
