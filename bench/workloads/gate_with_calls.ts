import { gateWorkload } from "../support/gate.ts";

export default gateWorkload("gate, 20 rules over 10,000 cases and their 30,000 tool calls", {
  keepCalls: true,
  least: 7,
});
