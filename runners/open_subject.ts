import { InputError } from "../base/model/errors.ts";
import type { Sample } from "../base/model/sample.ts";
import type { TargetInfo, ToolDeclaration } from "../base/model/target_info.ts";
import type { Scrubber } from "../base/secrets/scrubber.ts";
import { type Exam, underExam } from "../suite/exam/exam.ts";
import { readingDigest } from "../suite/exam/form_digest.ts";
import { type Form, formsOf, withOldForms } from "../suite/exam/forms.ts";
import type { Suite, Target } from "../suite/types.ts";
import { capturesModelCalls, openReplacedRunner, openRunner } from "./answers.ts";
import type { Cache } from "./cache.ts";
import type { Simulator } from "./conversation/simulator.ts";
import { describeTarget } from "./describe_target.ts";
import { type Environment, newShared, openEnvironment, type Shared } from "./environment.ts";
import { casesOf } from "./exam_cases.ts";
import { type Examiner, openExaminer } from "./examiner.ts";
import { caseAsker, missingVariables, requireVariables, shareAnswers, sit, type Sitting } from "./sittings.ts";
import { stubFiller } from "./stubs/fill_in.ts";
import { openSubjectTools, type SubjectTools } from "./stubs/subject_tools.ts";
import { compileContract, type Contract } from "./tool_contract.ts";
import type { Job, PrepareOptions, Runner } from "./types.ts";

const STUBS_IGNORED = "the case has stubs that the target cannot use, so its own tools would fire";

/** The exams that one subject sits. */
export interface Exams {
  /** The working tree's. */
  today: Exam;
  /** Those of the base commits. */
  older?: Exam[];
  /** A stored baseline's, where it has forms that the others lack. */
  stored?(known: Form[]): Promise<Exam | undefined>;
}

/** What is tested, in the commit that it comes from, and the exams that it sits. */
export interface Subject {
  suite: Suite;
  target: Target;
  exams: Exams;
  /** It is a baseline whose model the change replaces, and which may no longer answer. */
  replaced?: boolean;
  /** Its stored baseline was recorded with `capture`. */
  wasCaptured?: boolean;
}

/** A subject that is ready to be sampled: templates, variables, scripts and keys have all been checked. */
export class OpenSubject {
  /** Each form of each case, the forms of a case side by side. */
  sittings: Sitting[] = [];
  /** Sampling again gives new evidence: the target is not a trace file, and not replayed. */
  readonly live: boolean;
  readonly scrubber: Scrubber;
  readonly #options: PrepareOptions;
  readonly #shared: Shared;
  readonly #environment: Environment;
  /** By how their answers are read. */
  readonly #runners = new Map<string | undefined, Runner>();
  readonly #examiners = new Map<Exam, Examiner>();
  readonly #simulators = new Map<Exam, Simulator>();
  readonly #closers: (() => void | Promise<void>)[] = [];
  #tools?: SubjectTools;
  #declared?: ToolDeclaration[];
  #cache?: Cache;
  #replayed?: Map<string, number>;
  #isClosed = false;

  private constructor(readonly subject: Subject, options: PrepareOptions, shared: Shared) {
    this.#options = options;
    this.#shared = shared;
    this.#environment = openEnvironment(subject.suite, shared);
    this.scrubber = shared.scrubber;
    this.live = subject.target.kind !== "trace" && !options.replay;
  }

  /** `shared` is the scrubber and the rate limit of the other subjects that run at the same time. */
  static async open(
    subject: Subject,
    options: PrepareOptions = {},
    shared: Shared = newShared(subject.suite.requests_per_minute),
  ): Promise<OpenSubject> {
    const opened = new OpenSubject(subject, options, shared);
    try {
      await opened.#open();
      return opened;
    } catch (error) {
      await opened.close();
      throw error;
    }
  }

  /** What a run stores of the target. Stored answers came from it as it was then, whatever its prompt says today. */
  get info(): TargetInfo {
    const { replay } = this.#options;
    const info = this.describe();
    if (!replay || capturesModelCalls(this.subject.target)) return info;
    return { ...replay.header.target, label: info.label, tools: info.tools };
  }

  /** The target as it is today. */
  describe(): TargetInfo {
    return describeTarget({ ...this.subject.target, tools: this.#declared }, this.#environment);
  }

  /** How many samples the form gets when `repeats` are asked for. A file or a replay gives as many as it holds. */
  samplesOf({ case: { id }, runner, facts }: Sitting, repeats: number): number {
    if (facts.unfit !== undefined) return 0;
    const held = this.#replayed ? this.#replayed.get(id) : runner.recorded?.cases.get(id)?.samples;
    return held ?? (this.live ? repeats : 1);
  }

  /**
   * Answers, grades, and only then removes secrets. A failure is a sample with an `error`. It throws only when `signal`
   * aborts, or with an `InputError` when the whole run must stop, as on a refused key.
   */
  async sample(sitting: Sitting, job: Pick<Job, "repeat" | "confirming">, signal: AbortSignal): Promise<Sample> {
    const { scrubber } = this;
    try {
      const examiner = this.#examiners.get(sitting.exam)!;
      const equipment = { examiner, simulators: this.#simulators, target: this.subject.target, cache: this.#cache };
      return scrubber.sample(await sit(sitting, job, { ...equipment, signal }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.diagnostics.map((one) => ({ ...one, message: scrubber.message(one.message) })));
    }
  }

  /** Frees what the target holds, such as a proxy or the records of a file. A second call does nothing. */
  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const runner of this.#runners.values()) await runner.close?.();
    for (const close of this.#closers.splice(0)) await close();
    await this.#tools?.close();
  }

  async #open(): Promise<void> {
    const { suite, target, exams } = this.subject;
    const { cache, replay } = this.#options;
    if (cache !== undefined) this.#cache = (await import("./cache.ts")).openCache(cache, this.scrubber);
    if (replay) this.#replayed = (await import("./replay.ts")).sampleCounts(replay);
    // What goes wrong with the exam of its own commit is an error. Another commit's may just not fit it.
    const older = exams.older ?? [];
    const ownExam = older.find((exam) => exam.suite === suite) ?? exams.today;
    const bases = older.map((exam) => ({ ...exam, environment: this.#environmentOf(exam) }));
    const own = { suite, target, environment: this.#environment };
    this.#tools = await openSubjectTools(own, bases, { ...this.#options, wasCaptured: this.subject.wasCaptured });
    this.#declared = await this.#tools.declaredBy(this.subject);
    const ownRunner = await this.#runnerFor(ownExam);
    const hasContract = [this.subject, ...older].some(({ target }) => target.tools);
    const allowed = [...older.flatMap((exam) => exam.target.tools ?? []), ...this.#declared ?? []];
    const contract = await compileContract(target.label, hasContract ? allowed : undefined);

    const today = await this.#formsOf(exams.today, ownRunner);
    if (today.length === 0) {
      throw new InputError({
        message: `Cannot run target "${target.label}": it has no cases, so nothing would be checked`,
        help: "add cases that it runs",
      });
    }
    let old: Form[] = [];
    for (const exam of older) old = old.concat(await this.#oldForms(exam, ownRunner, contract));
    const stored = await exams.stored?.([...old, ...today]);
    if (stored) old = old.concat(await this.#oldForms(stored, ownRunner, contract));
    const forms = old.length > 0 ? withOldForms(today, old) : today;

    const todaysCases = forms.filter(({ exam }) => exam === exams.today).map((form) => form.case);
    await this.#openExaminer(exams.today, todaysCases, contract);
    await this.#seat(forms, ownExam, ownRunner);
  }

  async #runnerFor(exam: Exam): Promise<Runner> {
    const reading = readingDigest(exam);
    if (!this.#runners.has(reading)) {
      const open = this.subject.replaced ? openReplacedRunner : openRunner;
      const target = underExam(this.subject.target, exam.target);
      this.#runners.set(reading, await this.#tools!.serving((environment) => open(target, environment, this.#options)));
    }
    return this.#runners.get(reading)!;
  }

  async #formsOf(exam: Exam, ownRunner: Runner): Promise<Form[]> {
    const { value: runner = ownRunner, failure } = await attempt(() => this.#runnerFor(exam));
    return this.#markedUnfit(formsOf(exam, casesOf(exam, runner)), failure);
  }

  async #oldForms(exam: Exam, ownRunner: Runner, contract: Contract): Promise<Form[]> {
    const forms = await this.#formsOf(exam, ownRunner);
    const { failure } = await attempt(() => this.#openExaminer(exam, forms.map((form) => form.case), contract));
    return this.#markedUnfit(forms, failure);
  }

  #environmentOf({ suite }: Exam): Environment {
    return suite === this.subject.suite ? this.#environment : openEnvironment(suite, this.#shared);
  }

  async #openExaminer(exam: Exam, cases: Form["case"][], contract: Contract): Promise<void> {
    const environment = this.#environmentOf(exam);
    if (this.#options.dry) return;
    const tools = await this.#tools!.declaredBy(exam);
    const defer = (close: () => void | Promise<void>) => this.#closers.push(close);
    const equipment = { environment, contract, tools, cache: this.#cache, defer };
    this.#examiners.set(exam, await openExaminer(exam, cases, equipment));
    if (!this.live || !cases.some(({ conversation }) => conversation?.user)) return;
    const { openSimulator } = await import("./conversation/simulator.ts");
    this.#simulators.set(exam, await openSimulator(cases, environment, this.#cache));
  }

  /** Puts each form to the subject as it is to be asked, and sets aside those that it cannot sit. */
  async #seat(forms: Form[], ownExam: Exam, ownRunner: Runner): Promise<void> {
    const asked = caseAsker(this.subject.suite);
    const { exams, suite, target } = this.subject;
    const isOwn = ({ exam, facts }: Form): boolean =>
      ownExam === exams.today ? facts.old_form_of === undefined : exam === ownExam;
    const filledStubs = stubFiller(exams.today, target);
    for (const form of forms) {
      const runner = this.#runners.get(form.facts.reading) ?? ownRunner;
      const isPlain = runner.recorded || form.exam.cases === suite.cases;
      const { value: given = form.case, failure } = isPlain ? {} as Attempt<never> : await attempt(() => asked(form));
      // A recording is what it is: nobody takes it through the case's turns.
      const isRecorded = target.kind === "trace" && given.conversation;
      const sitting = { ...form, given: isRecorded ? { ...given, conversation: undefined } : given, runner };
      if (form.facts.old_form_of !== undefined) sitting.given = { ...sitting.given, ...filledStubs(form) };
      if (given.stubs && this.#tools!.ignoresStubs) this.#markedUnfit([sitting], STUBS_IGNORED);
      const [missing] = isOwn(form) ? [] : missingVariables(sitting);
      this.#markedUnfit([sitting], failure ?? (missing && `the target needs the variable "${missing}"`));
      this.sittings.push(sitting);
    }
    if (!this.subject.suite.variables_unknown) requireVariables(this.sittings.filter(isOwn), target.label);
    if (forms.some(({ facts }) => facts.old_form_of !== undefined)) shareAnswers(this.sittings);
  }

  #markedUnfit(forms: Form[], reason: string | undefined): Form[] {
    for (const { facts } of reason ? forms : []) facts.unfit ??= this.scrubber.message(reason!);
    return forms;
  }
}

/** A result, or why the input gave none. */
interface Attempt<T> {
  value?: T;
  failure?: string;
}

async function attempt<T>(action: () => Promise<T>): Promise<Attempt<T>> {
  try {
    return { value: await action() };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { failure: error.diagnostics[0].message };
  }
}
