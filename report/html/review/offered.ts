import { asText, canonicalJson } from "../../../base/model/json.ts";
import { offerDigest } from "../../../base/model/offered.ts";
import type { RunWithEvidence } from "../../../base/model/run.ts";
import type { Offered } from "../../../base/model/sample.ts";
import { clip } from "../../../base/model/text.ts";
import { offeredPromptDiffers, offeredToolsDiffer } from "../../../change/offered.ts";
import { type Content, h } from "../../markup.ts";
import type { Review } from "../../types.ts";
import { leftOut, sideBySide, sidesGrid } from "../page.ts";
import { markedSides } from "../text.ts";

const MAX_TOOLS = 200;
const MAX_TOOL_CHARACTERS = 2000;
const MAX_PROMPT_CHARACTERS = 20_000;

/** The captured prompts and tool definitions that differ, each in the first case that shows it. */
export function offeredDifferences({ decision: { change }, runs }: Review): Content {
  if (!runs || !change.changed.some((aspect) => aspect === "prompt" || aspect === "tools")) return false;
  const sides = [runs.baseline, runs.candidate];
  const [before, after] = sides.map(({ outcomes }) => Map.groupBy(outcomes, ({ case_id }) => case_id));
  const pairs = Array.from(after, ([id, outcomes]) => (
    { id, baseline: { outcomes: before.get(id) ?? [] }, candidate: { outcomes } }
  ));
  const withPrompt = pairs.find(offeredPromptDiffers)?.id;
  const withTools = pairs.find((pair) => offeredToolsDiffer([pair]))?.id;
  return [
    withTools !== undefined && toolRows(withTools, sides.map((run) => offersIn(run, withTools))),
    withPrompt !== undefined && prompts(withPrompt, sides.map((run) => offersIn(run, withPrompt))),
  ];
}

function offersIn(run: RunWithEvidence, id: string): Offered[] {
  return run.evidence(id).samples.flatMap(({ offered }) => offered ?? []);
}

/** Each side's texts that the other side lacks. */
function unshared(sides: string[][]): string[] {
  const byDigest = sides.map((texts) => new Map(texts.map((text) => [offerDigest(text), text])));
  return byDigest.map((own, side) =>
    [...own].filter(([digest]) => !byDigest[1 - side].has(digest)).map(([, text]) => text).join("\n\n")
  );
}

function prompts(id: string, sides: Offered[][]): Content {
  const [before, after] = unshared(sides.map((offers) => offers.flatMap((offer) => offer.system_prompts ?? [])));
  if (before === after) return false;
  const texts = markedSides(before, after, MAX_PROMPT_CHARACTERS);
  return h`<p>The system prompt that the model was sent in case <code>${clip(id, 100)}</code>:</p>
<div class="card pad">${sideBySide(texts, ["Baseline prompt", "Candidate prompt"])}</div>`;
}

function toolRows(id: string, sides: Offered[][]): Content {
  const byName = sides.map((offers) => Map.groupBy(offers.flatMap(({ tools = [] }) => tools), ({ name }) => name));
  const names = new Set(byName.flatMap((tools) => [...tools.keys()]));
  const differing = [...names].flatMap((name) => {
    const definitions = byName.map((tools) =>
      (tools.get(name) ?? []).map(({ description = "", schema = {} }) =>
        `${asText(description)} ${canonicalJson(schema)}`
      )
    );
    const [before, after] = unshared(definitions);
    return before === after ? [] : { name, before, after };
  });
  const rows = differing.slice(0, MAX_TOOLS).map(({ name, before, after }) => {
    const marked = markedSides(before, after, MAX_TOOL_CHARACTERS);
    return [
      clip(name, 100),
      ...[before, after].map((text, side) => text ? h`<div class="mono">${marked[side]}</div>` : "–"),
    ];
  });
  return rows.length > 0 && [
    h`<p>The tools that the model was offered in case <code>${clip(id, 100)}</code>:</p>`,
    sidesGrid("Tool", rows),
    leftOut(differing, MAX_TOOLS, "tool"),
  ];
}
