// What surrounds a sample's conversation: which sample it is, and how it ended.
import { asText } from "../../../base/model/json.ts";
import type { AssertionInfo } from "../../../base/model/run.ts";
import type { Sample } from "../../../base/model/sample.ts";
import { clip } from "../../../base/model/text.ts";
import { type Content, h, type Markup } from "../../markup.ts";
import type { Side } from "../../sides.ts";
import { duration } from "../../usage.ts";
import { badge } from "../page.ts";
import { absent, textView } from "../text.ts";
import { speakerOf } from "./entries.ts";

const MAX_FAILURES = 5;
const MESSAGE_CHARACTERS = 2000;

/** Like `Candidate, sample 2`, then its result and who answered. */
export function sampleTitle(name: string, sample: Sample, { samples }: Side): Markup {
  const { repeat, passed, error, confirming, reused, latency_ms, trace } = sample;
  const result = error !== undefined
    ? badge("warn", "error")
    : badge(passed ? "good" : "bad", passed ? "passed" : "failed");
  const notes = [
    confirming && "confirming",
    reused && `from ${reused}`,
    latency_ms && duration(latency_ms),
    clip(speakerOf(trace?.find(({ model }) => model) ?? sample), 120),
  ];
  return h`<b>${name}${samples.length > 1 && `, sample ${repeat + 1}`}</b>${result}\
<span class="aside who">${notes.filter(Boolean).join(", ")}</span>`;
}

/** The sample's error, its state, and what its record lacks. */
export function sampleEnding(sample: Sample, side: Side, isTraceExpected: boolean): Content {
  const { error, output, trace, state, unknown = {} } = sample;
  if (side.redacted) {
    return absent("The run is redacted: it has no words or results, and may have digests for arguments.");
  }
  return [
    error !== undefined && h`<div class="message error"><div class="label">error</div>${textView(error)}</div>`,
    error === undefined && output === undefined && absent("No answer was recorded."),
    !trace && isTraceExpected && absent("No trace was recorded."),
    Object.entries(unknown).map(([part, why]) => absent(`Unknown ${part}: ${clip(why, 300)}`)),
    state !== undefined &&
    h`<div class="result"><div class="label">state</div>${textView(asText(state), 4000, 200)}</div>`,
  ];
}

/** The assertions that a sample failed, each with why. */
export function failures({ checks = [] }: Sample, assertions: AssertionInfo[]): Content {
  const failed = checks.filter(({ passed }) => !passed);
  return failed.slice(0, MAX_FAILURES).map(({ id, message }) => {
    const label = assertions.find((assertion) => assertion.id === id)?.label ?? "an assertion";
    return h`<div class="failure"><b>Fails</b> <code>${clip(label, 200)}</code>${
      message && [": ", textView(message, MESSAGE_CHARACTERS, 240)]
    }</div>`;
  });
}
