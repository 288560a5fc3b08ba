import assert from "node:assert/strict";
import { calibrate, SCENARIOS } from "../../bench/calibration.ts";

for (const scenario of SCENARIOS) {
  Deno.test(`calibration: ${scenario.name}`, async () => {
    const result = await calibrate(scenario, 300);
    assert.ok(scenario.goal(result), JSON.stringify(result));
    assert.ok(result.flipped > 0.99, "a gate on any flip would block nearly always");
  });
}
