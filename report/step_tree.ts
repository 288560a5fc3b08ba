import { asText } from "../base/model/json.ts";
import type { Step, Usage } from "../base/model/sample.ts";
import { clip, count, dollars } from "../base/model/text.ts";
import type { Trace } from "../traces/types.ts";

const WIDTH = 110;
const MAX_INDENT = 12;

/** A heading with the totals, then one line for each step, with tools under the model call that came before them. */
export function stepTree(trace: Trace): string {
  const { id, input, output, error, unknown, steps, steps_unknown, usage, embeddings } = trace;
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
  if (input !== undefined && !steps.some(({ type }) => type === "user")) line(0, "├─ input", asText(input));
  let underModel = 0;
  for (const step of steps) {
    const level = (step.depth ?? 0) * 2;
    if (step.type === "user") line(level, "├─ input", asText(step.input));
    else if (step.type === "model") {
      underModel = 1;
      const about = [step.name, usageText(step.usage)].filter(Boolean).join("; ");
      const said = step.output === undefined ? "" : ` "${asText(step.output)}"`;
      line(level, "├─ model", `${step.model ?? "(not named)"}${about && ` (${about})`}${said}`);
    } else if (step.type === "tool") {
      const result = step.output === undefined ? "" : ` → ${asText(step.output)}`;
      const label = step.status && step.status !== "ok" ? `├─ tool (${step.status})` : "├─ tool";
      line(level + underModel, label, `${step.name ?? "(not named)"}(${clip(asText(step.input), 60)})${result}`);
    }
  }
  if (error !== undefined) line(0, "└─ error", error);
  else line(0, "└─ output", output === undefined ? "not recorded" : output || "(empty)");
  for (const [part, why] of Object.entries(unknown ?? {})) lines.push(`unknown ${part}: ${clip(why, 2 * WIDTH)}`);
  return lines.join("\n");
}

function usageText({ input_tokens, output_tokens, cost_usd }: Usage = {}): string | undefined {
  const tokens = (input_tokens ?? output_tokens) === undefined
    ? undefined
    : `${input_tokens ?? "?"} tokens in, ${output_tokens ?? "?"} out`;
  const cost = cost_usd === undefined ? undefined : dollars(cost_usd);
  return [tokens, cost].filter(Boolean).join(", ") || undefined;
}
