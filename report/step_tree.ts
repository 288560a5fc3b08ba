import { asText } from "../base/model/json.ts";
import type { Step, Usage } from "../base/model/sample.ts";
import { clip, count, dollars } from "../base/model/text.ts";
import type { Trace } from "../traces/types.ts";

const WIDTH = 110;
const MAX_INDENT = 12;

/** A heading with the totals, then one line for each step, with tools under the model call that came before them. */
export function stepTree({ id, input, output, steps, steps_unknown, usage, embeddings }: Trace): string {
  const calls = (type: Step["type"]): string =>
    count(steps.filter((step) => step.type === type).length, `${type} call`);
  const totals = steps_unknown ? ["steps not recorded"] : [calls("model"), calls("tool")];
  totals.push(usageText(usage) ?? "tokens not recorded");
  if (embeddings) {
    const tokens = embeddings.input_tokens === undefined ? "" : ` (${count(embeddings.input_tokens, "token")})`;
    totals.push(count(embeddings.calls, "embedding call") + tokens);
  }
  const lines = [`${clip(id, WIDTH)}: ${totals.join(", ")}`];
  const line = (level: number, label: string, text: string): void => {
    const start = `${"│  ".repeat(Math.min(level, MAX_INDENT))}${label} `;
    lines.push(start + clip(text, WIDTH - start.length));
  };
  if (input !== undefined) line(0, "├─ input", asText(input));
  let underModel = 0;
  for (const step of steps) {
    const level = (step.depth ?? 0) * 2;
    if (step.type === "model") {
      underModel = 1;
      const about = [step.name, usageText(step.usage)].filter(Boolean).join("; ");
      const said = step.output === undefined ? "" : ` "${asText(step.output)}"`;
      line(level, "├─ model", `${step.model ?? "(not named)"}${about && ` (${about})`}${said}`);
    } else if (step.type === "tool") {
      const result = step.output === undefined ? "" : ` → ${asText(step.output)}`;
      line(level + underModel, "├─ tool", `${step.name ?? "(not named)"}(${clip(asText(step.input), 60)})${result}`);
    }
  }
  line(0, "└─ output", output === undefined ? "not recorded" : output || "(empty)");
  return lines.join("\n");
}

function usageText({ input_tokens, output_tokens, cost_usd }: Usage = {}): string | undefined {
  const tokens = (input_tokens ?? output_tokens) === undefined
    ? undefined
    : `${input_tokens ?? "?"} tokens in, ${output_tokens ?? "?"} out`;
  const cost = cost_usd === undefined ? undefined : dollars(cost_usd);
  return [tokens, cost].filter(Boolean).join(", ") || undefined;
}
