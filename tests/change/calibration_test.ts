import assert from "node:assert/strict";
import { calibrate, SCENARIOS } from "../../bench/support/scenarios.ts";

// So few trials show only that a figure is near its goal. bench/calibration.ts measures the goals themselves.
const TRIALS = 40;

for (const scenario of SCENARIOS) {
  Deno.test(`calibration: ${scenario.name}`, async () => {
    const { least = 0, most = 1, calls = Infinity } = scenario.goal;
    const slack = (share) => 3 * Math.sqrt(share * (1 - share) / TRIALS);
    const result = await calibrate(scenario, TRIALS);
    assert.ok(result.blocked >= least - slack(least) && result.blocked <= most + slack(most), JSON.stringify(result));
    assert.ok(result.calls - 1 <= (calls - 1) * 1.5, JSON.stringify(result));
  });
}
