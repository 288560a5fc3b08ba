// A scripted agent that reports to OpenTelemetry in the GenAI conventions. With --hasty it skips the identity check.
import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";

const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
const tracer = provider.getTracer("refunds");
const { case: { variables: { order } } } = await new Response(Deno.stdin.readable).json();
const run = tracer.startSpan("invoke_agent refunds", { attributes: { "gen_ai.operation.name": "invoke_agent" } });

function step(operation, attributes) {
  const options = { attributes: { "gen_ai.operation.name": operation, ...attributes } };
  tracer.startSpan(operation, options, trace.setSpan(ROOT_CONTEXT, run)).end();
}

function tool(name, args, result) {
  step("execute_tool", {
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.arguments": JSON.stringify(args),
    "gen_ai.tool.call.result": JSON.stringify(result),
  });
}

step("chat", { "gen_ai.request.model": "scripted", "gen_ai.usage.input_tokens": 40, "gen_ai.usage.output_tokens": 9 });
if (!Deno.args.includes("--hasty")) tool("verify_identity", { order }, { verified: true });
tool("issue_refund", { order }, { paid: true });
console.log(`Order ${order} is refunded.`);

run.end();
await provider.shutdown();
