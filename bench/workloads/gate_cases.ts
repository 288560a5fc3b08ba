import { gateWorkload } from "../support/gate.ts";

export default gateWorkload("gate, 20 rules over 10,000 cases", { keepCalls: false, least: 7 });
