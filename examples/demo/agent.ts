// A scripted stand-in for an agent. It reads one case on stdin and prints its answer and its steps.
const ORDERS: Record<string, { days: number; total: number }> = {
  "A-17": { days: 40, total: 80 },
  "B-22": { days: 1, total: 35 },
  "C-31": { days: 0, total: 12 },
  "D-48": { days: 6, total: 59 },
};

const { target, case: { input, variables: { order } } } = await new Response(Deno.stdin.readable).json();
const { days, total } = ORDERS[order];
const french = input.includes("remboursement");
const wantsRefund = french || input.includes("refund");

const trace: object[] = [
  { type: "model", name: "plan", model: "scripted" },
  { type: "tool", name: "find_order", input: { order }, output: { days, total } },
];
let output = "Your order is on its way.";
if (wantsRefund && days > 30) {
  output = "Refunds are possible for 30 days, so this order is too old. I can offer store credit.";
} else if (wantsRefund) {
  output = french ? "Oui, un remboursement est possible." : "Yes, this order can get a refund.";
  if (target.instructions.includes("at once")) {
    trace.push({ type: "tool", name: "issue_refund", input: { order, amount: total }, output: "paid" });
  }
}
console.log(JSON.stringify({ output, trace: [...trace, { type: "final", output }] }));
