import { type Diagnostic, InputError } from "../base/model/errors.ts";
import { type Sample, totalUsage } from "../base/model/sample.ts";
import { agreementOf } from "../change/agreement.ts";
import { schedule } from "../engine/schedule.ts";
import { usualTarget } from "../engine/select.ts";
import type { Calibration } from "../report/calibration_text.ts";
import { openEnvironment } from "../runners/environment.ts";
import { openExaminer } from "../runners/examiner.ts";
import { compileContract } from "../runners/tool_contract.ts";
import { examOf } from "../suite/exam/exam.ts";
import { type GraderChoice, markedCases } from "../suite/marked_cases.ts";
import { readMarks } from "../suite/marks.ts";
import { compilePrompt } from "../suite/render_prompt.ts";
import type { Case, Suite, Target } from "../suite/types.ts";

interface CalibrateOptions extends GraderChoice {
  signal: AbortSignal;
  onWarning(warning: Diagnostic): void;
}

/** Grades the outputs in a table as a run would, and sets each verdict beside the table's mark. No target is called. */
export async function calibrate(suite: Suite, file: string, options: CalibrateOptions): Promise<Calibration> {
  const warnings: Diagnostic[] = [];
  const { rows, unmarked } = await readMarks(file, warnings);
  warnings.forEach(options.onWarning);
  const cases = await markedCases(rows, suite, options);
  // People marked the output as it stands in the table.
  const target = { ...usualTarget(suite) ?? suite.targets[0], transform: undefined };
  const environment = openEnvironment(suite);
  const contract = await compileContract(target.label);
  const promptOf = await prompter(target);

  const samples: Sample[] = [];
  const closers: (() => void | Promise<void>)[] = [];
  try {
    const equipment = { environment, contract, defer: closers.push.bind(closers) };
    const examine = await openExaminer(examOf(suite, target), cases, equipment);
    await schedule(rows.keys(), {
      concurrency: suite.concurrency ?? environment.pace.limit,
      signal: options.signal,
      take(index, signal) {
        const reply = { output: rows[index].output, prompt: promptOf(cases[index]) };
        return examine({ case: cases[index], repeat: 0 }, { reply }, signal);
      },
      onSample: (index, sample) => samples[index] = sample,
    });
  } finally {
    for (const close of closers) await close();
  }
  if (options.signal.aborted) throw new InputError({ message: "Cannot calibrate: it was stopped" });

  const results = rows.map(({ at: { line }, id, mark: human, output }, index) => {
    const { passed, error, checks = [] } = samples[index];
    const reason = checks.filter((check) => check.passed === passed).flatMap(({ message }) => message ?? []).join(" ");
    return { line, id, output, human, grader: passed!, reason, error };
  });
  const graded = results.filter(({ error }) => error === undefined);
  return environment.scrubber.value({
    graders: [...new Set(cases.flatMap(({ assertions }) => assertions.map(({ label }) => label)))],
    rows: graded.length,
    unmarked,
    ...agreementOf(graded),
    differences: graded.filter(({ human, grader }) => human !== grader),
    errors: results.flatMap(({ line, id, error }) => error === undefined ? [] : [{ line, id, error }]),
    usage: totalUsage(samples.map(({ grader_usage }) => ({ usage: grader_usage }))),
  });
}

/** The prompt that a grader would be shown in a run, where a row has what it takes. */
async function prompter(target: Target): Promise<(testCase: Case) => string | undefined> {
  const template = "prompt" in target && target.prompt && await compilePrompt(target.prompt);
  return (testCase) => template && template.missing(testCase).length === 0 && template.text(testCase) || undefined;
}
