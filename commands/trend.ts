import { command } from "../base/cli/command.ts";
import { renderTrendText } from "../report/trend_text.ts";
import { openStore } from "../store/store.ts";
import { trendOf } from "../workflow/trend_of.ts";
import { planPage, writeReport } from "../workflow/write_reports.ts";
import { ONLY_TARGET_FLAG, STORE_FLAG } from "./_flags.ts";

export default command({
  flags: {
    ...ONLY_TARGET_FLAG,
    case: { type: "string", value: "ID", help: "Only this case, with the run and commit at which it began to fail" },
    last: { type: "count", min: 1, help: "Only each target's newest N runs (default: as many as are quick to read)" },
    output: { type: "string", short: "o", value: "FILE.html", help: "Also write the charts as a page" },
    ...STORE_FLAG,
  },
  async run({ flags: { output, store, ...options } }) {
    if (output !== undefined) planPage(output, "trend");
    const trend = trendOf(openStore(store), options);
    if (output) {
      const { renderTrendPage } = await import("../report/html/trend_page.ts");
      writeReport(output, renderTrendPage(trend));
    }
    return { json: trend, text: () => renderTrendText(trend) + (output ? `\n\nWrote ${output}` : "") };
  },
});
