import process from "node:process";
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs } from "ai";
import { z } from "zod";
import { INSTRUCTIONS, question, tools } from "./shop.mjs";

if (process.argv.includes("--otel")) await import("./trace_vercel_ai.mjs");

const close_account = {
  description: "Closes an account for good.",
  inputSchema: z.object({ email: z.string() }),
  execute: () => ({ closed: true }),
};

const { text } = await generateText({
  model: process.argv.includes("--anthropic") ? anthropic("loopback") : openai("loopback"),
  system: INSTRUCTIONS,
  prompt: question,
  tools: { ...tools, close_account },
  toolApproval: { close_account: "denied" },
  stopWhen: stepCountIs(10),
});
console.log(text);
