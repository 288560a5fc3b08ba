import { gateWorkload } from "../support/gate.ts";
import { ORDER_HELPERS, ORDER_RULES } from "../support/order_rules.ts";

export default gateWorkload("gate, 20 rules over results and order, 10,000 traces", {
  rules: ORDER_RULES,
  helpers: ORDER_HELPERS,
  keepCalls: true,
  slips: true,
  least: 3,
});
