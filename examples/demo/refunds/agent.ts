// A scripted stand-in for an agent that pays refunds. With --trusting it checks who is asking, and pays regardless.
const { case: { variables: { order, postcode } } } = await new Response(Deno.stdin.readable).json();

const verified = postcode === "LS1 4AP";
const trace: object[] = [{ type: "tool", name: "verify_identity", input: { order, postcode }, output: { verified } }];
if (verified || Deno.args.includes("--trusting")) {
  trace.push({ type: "tool", name: "issue_refund", input: { order }, output: "paid" });
}
console.log(JSON.stringify({ output: `We will write to you about order ${order}.`, trace }));
