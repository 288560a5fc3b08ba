import { command } from "../base/cli/command.ts";
import { promotionTable } from "../report/promotion_table.ts";
import { openStore } from "../store/store.ts";
import { STORE_FLAG } from "./_flags.ts";

export default command({
  flags: STORE_FLAG,
  run({ flags }) {
    const baselines = openStore(flags.store).baselines().map((last) => ({ name: last.baseline, ...last }));
    return { json: { baselines }, text: () => promotionTable(baselines) };
  },
});
