import { statusOfResult } from "../../../base/model/call_status.ts";
import { asText } from "../../../base/model/json.ts";
import { clip } from "../../../base/model/text.ts";
import type { Cause } from "../../../change/call_differences.ts";
import { harmOf } from "../../../change/first_difference.ts";
import type { CallOrigins } from "../../../change/origins_by_step.ts";
import type { FactsOf } from "../../../change/tool_facts.ts";
import type { Finding } from "../../../policy/types.ts";
import { h, type Markup } from "../../markup.ts";
import { badge } from "../page.ts";
import { message, textView } from "../text.ts";
import { argumentsView } from "./arguments.ts";
import type { Entry } from "./entries.ts";
import { findingAtStep } from "./findings.ts";

/** All that the page says of one entry of a conversation. */
export interface Marks {
  /** Its address, if a link leads to it. */
  id?: string;
  /** The first difference in behaviour is here. */
  is_first?: boolean;
  /** It is the last call that had finished by the entry that the conversation opens at. */
  is_last_seen?: boolean;
  /** An assertion about its tool failed. */
  is_suspect?: boolean;
  /** How it differs from the other side. */
  causes: Cause[];
  findings: Finding[];
  origins?: CallOrigins;
  /** In place of a reply's text, with the words marked that the other side's lacks. */
  marked_text?: Markup;
}

const CAUSES: Partial<Record<Cause["kind"], string>> = {
  added: "new call",
  more: "extra call",
  removed: "no longer made",
  fewer: "no longer made",
  arguments: "other arguments",
  status: "other status",
  early: "in another turn",
  late: "in another turn",
};

const LAST_SEEN = h`<div class="label">The last result that it had seen</div>`;

/** Whether a difference is marked wherever it is. Another wording or order is too common for that. */
export function isMarked({ kind }: Cause): boolean {
  return kind in CAUSES;
}

/** A message or a call. Of each of its texts, `held` characters are on the page. */
export function entryView(entry: Entry, marks: Marks, factsOf: FactsOf, held: number): Markup {
  const { id, is_first, findings } = marks;
  const body = entry.step.type === "tool" ? callView(entry, marks, factsOf, held) : speechView(entry, marks, held);
  if (!id && !is_first && findings.length === 0) return body;
  return h`<div class="entry${is_first && " first"}"${id && h` id="${id}" tabindex="-1"`}>${
    is_first && h`<div class="flag">First difference</div>`
  }${findings.map(findingAtStep)}${body}</div>`;
}

function speechView({ step, handed_to }: Entry, { marked_text }: Marks, held: number): Markup {
  if (step.type === "user") return message("user", textView(asText(step.input), held));
  const text = step.output === undefined ? false : marked_text ?? textView(asText(step.output), held);
  const role = step.type === "final" ? "answer" : "agent";
  return message(role, text, handed_to && [" ", badge("info", `now ${clip(handed_to, 40)}`)]);
}

function callView({ step, index }: Entry, marks: Marks, factsOf: FactsOf, held: number): Markup {
  const { name = "", input, output, status = statusOfResult(output) } = step;
  const harm = name ? harmOf(name, factsOf) : "none";
  const changed = marks.causes.flatMap((cause) => cause.kind === "arguments" ? cause.paths : []);
  const badges = [
    harm === "known" && badge("bad", factsOf(name).effect),
    harm === "possible" && badge("warn", "may write"),
    status && status !== "ok" && badge("bad", status),
    marks.is_suspect && badge("bad", "an assertion on it fails"),
    marks.causes.filter(isMarked).map(({ kind }) => badge("info", CAUSES[kind]!)),
  ];
  const isContext = marks.is_last_seen && marks.findings.length === 0 && !marks.is_suspect;
  const result = output === undefined ? false : textView(asText(output), held, marks.is_last_seen ? 280 : 120);
  return h`<div class="call ${harm}"><div class="line"><code>${clip(name || "(no name)", 120)}</code>${badges}\
<span class="aside end">step ${index! + 1}</span></div>${
    argumentsView(input, { origins: marks.origins, changed, held, rows: isContext ? 2 : Infinity })
  }${result && h`<div class="result">${marks.is_last_seen && LAST_SEEN}${result}</div>`}</div>`;
}
