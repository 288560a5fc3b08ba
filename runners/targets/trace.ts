import { resolve } from "node:path";
import type { Assertion } from "../../assertions/types.ts";
import { filesMatching } from "../../base/host/files.ts";
import { displayPath } from "../../base/host/paths.ts";
import { InputError, messageOf } from "../../base/model/errors.ts";
import { asText } from "../../base/model/json.ts";
import { FailedAnswer, type RawReply } from "../../base/model/sample.ts";
import { clip } from "../../base/model/text.ts";
import type { Case, TraceTarget } from "../../suite/types.ts";
import { hasRole, nativeReply } from "../../traces/native.ts";
import { readDocuments } from "../../traces/read_documents.ts";
import type { RecordedReply } from "../../traces/recognise.ts";
import type { Environment } from "../environment.ts";
import type { Runner } from "../types.ts";
import { compileTracePath } from "./trace_path.ts";

/** Answers from what was captured elsewhere: a file for each case, or many `records` in one. */
export async function openTraceTarget(target: TraceTarget, environment: Environment): Promise<Runner> {
  const failure = (reason: string, help?: string): InputError =>
    new InputError({ message: `Cannot open target "${target.label}": ${reason}`, help });
  const pathOf = compileTracePath(target, environment.dir);
  if (pathOf && target.records) throw failure('"records" reads one file for all cases', 'take {{…}} out of "file"');
  if (pathOf) return { answer: (testCase) => answerFrom([pathOf(testCase)], target, testCase) };

  const found = await filesMatching(target.file, environment.dir);
  // Reading a file that is not there gives the error.
  const paths = found.length > 0 ? found : [resolve(environment.dir, target.file)];
  if (!target.records) return { answer: (testCase) => answerFrom(paths, target, testCase) };
  const { readRecords, replyOf } = await import("./records.ts");
  const records = await readRecords(paths, target);
  const cases = Array.from(records.values(), ({ replies, ...rest }) => ({ ...rest, samples: replies.length }));
  return {
    recorded: { cases: new Map(cases.map((one) => [one.id, one])), has_outcome: target.records.passed !== undefined },
    close: () => records.clear(),
    answer(testCase, repeat) {
      const reply = records.get(testCase.id)?.replies[repeat];
      try {
        if (!reply) throw new Error(`no record is of case "${testCase.id}"`);
        return gradable(replyOf(reply), testCase, paths);
      } catch (error) {
        throw sampleError(error, paths);
      }
    },
  };
}

async function answerFrom(paths: string[], target: TraceTarget, testCase: Case): Promise<RawReply> {
  try {
    const documents = await readDocuments(paths);
    const reply = nativeReply(documents, target.response);
    if (reply && !reply.trace?.some(hasRole)) return reply;
    // The readers of other formats are loaded only for a file that is in neither of driftgate's own layouts.
    const { soleReply } = await import("../../traces/recognise.ts");
    return gradable(soleReply(documents, { paths: target.response }), testCase, paths);
  } catch (error) {
    throw sampleError(error, paths);
  }
}

/** An `InputError` would stop the run, but one bad trace is an error of its own sample. */
function sampleError(error: unknown, paths: string[]): Error {
  if (error instanceof FailedAnswer) return error;
  const start = error instanceof InputError ? "" : `${displayPath(paths[0])}: Cannot read trace: `;
  return new Error(start + messageOf(error));
}

/** Tool calls can be judged without the answer's text, but `not_contains` must not pass on text that was left out. */
function gradable({ error, ...reply }: RecordedReply, { assertions }: Case, paths: string[]): RawReply {
  const failure = (reason: string): Error => new FailedAnswer(`${displayPath(paths[0])}: ${reason}`, reply);
  if (error !== undefined) throw failure(`The recorded run crashed: ${clip(error, 300)}`);
  const blind = reply.output === undefined ? assertions.find(readsOutput) : undefined;
  if (blind) throw failure(`Cannot check ${blind.label}: ${reply.unknown?.output ?? "the answer was not recorded"}`);
  return { ...reply, output: reply.output ?? "" };
}

export function readsOutput({ spec, needs_trace }: Assertion): boolean {
  if (needs_trace) return false;
  if (spec.type === "cel") return /(?<![.\w])(output|json)\b/.test(asText(spec.value));
  return !/^(cost$|latency$|recorded)/.test(spec.type);
}
