import { command } from "../base/command.ts";
import { promotionTable } from "../report/promotion_table.ts";
import { openStore } from "../store/store.ts";
import { STORE_FLAG } from "./_flags.ts";

export default command({
  flags: STORE_FLAG,
  run({ flags }) {
    const newest = new Map(openStore(flags.store).history().map((promotion) => [promotion.baseline, promotion]));
    const baselines = [...newest].map(([name, promotion]) => ({ name, ...promotion }));
    return { json: { baselines }, text: () => promotionTable(baselines) };
  },
});
