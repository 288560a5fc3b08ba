import { command } from "../base/cli/command.ts";
import { inCi } from "../base/host/environment.ts";
import { stopOnSignal } from "../base/host/signals.ts";
import { describeCalibration } from "../report/calibration_text.ts";
import { calibrate } from "../workflow/calibrate.ts";
import { openSuite } from "../workflow/open_suite.ts";
import { SUITE_FLAGS } from "./_flags.ts";

export default command({
  args: ["FILE"],
  details: 'FILE is a table with the columns "output" and "human", which says pass or fail. ' +
    "It does not judge: rows that differ exit 0, and rows that could not be graded exit 2.",
  flags: {
    ...SUITE_FLAGS,
    rubric: { type: "string", value: "TEXT", help: "Grade by this rubric, in place of the suite's assertions" },
    only: { type: "string", value: "NAME", help: "Only the assertions of this type or metric" },
  },
  async run({ args: [file], flags, warn }) {
    const suite = await openSuite(flags);
    using stop = stopOnSignal();
    const calibration = await calibrate(suite, file, { ...flags, signal: stop.signal, onWarning: warn });
    return {
      code: calibration.errors.length > 0 ? 2 : 0,
      json: calibration,
      text: () => describeCalibration(calibration, inCi()),
    };
  },
});
