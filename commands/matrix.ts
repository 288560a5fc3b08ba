import { command } from "../base/cli/command.ts";
import { openGate } from "../gate/open_gate.ts";
import { renderMatrixText } from "../report/matrix_text.ts";
import { openStore } from "../store/store.ts";
import { matrixOf } from "../workflow/matrix_of.ts";
import { planPage, writeReport } from "../workflow/write_reports.ts";
import { STORE_FLAG } from "./_flags.ts";

export default command({
  args: ["[REF...]"],
  details: "Without a REF, it takes each target's newest run in the project that ran last.",
  flags: {
    output: { type: "string", short: "o", value: "FILE.html", help: "Also write the matrix as a page" },
    slice: { type: "list", value: "KEY", help: "Slice by this metadata or variable, in place of the runs' slices" },
    ...STORE_FLAG,
  },
  async run({ args, flags: { output, slice, store } }) {
    if (output !== undefined) planPage(output, "matrix");
    const { alpha } = (await openGate()).policy;
    const matrix = matrixOf(openStore(store), args, slice, { alpha });
    if (output) {
      const { renderMatrixPage } = await import("../report/html/matrix_page.ts");
      writeReport(output, renderMatrixPage(matrix));
    }
    return { json: matrix, text: () => renderMatrixText(matrix) + (output ? `\nWrote ${output}` : "") };
  },
});
