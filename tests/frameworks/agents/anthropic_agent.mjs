import process from "node:process";
import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { INSTRUCTIONS, question, tools } from "./shop.mjs";

if (process.argv.includes("--otel")) await import("./trace_node.mjs");

const asText = (result) => typeof result === "string" ? result : JSON.stringify(result);

const message = await new Anthropic().beta.messages.toolRunner({
  model: "loopback",
  max_tokens: 1000,
  system: INSTRUCTIONS,
  messages: [{ role: "user", content: question }],
  tools: Object.entries(tools).map(([name, { execute, ...tool }]) =>
    betaZodTool({ name, ...tool, run: (args) => asText(execute(args)) })
  ),
});
console.log(message.content[0].text);
